#pragma once

#include "run/lineup.hpp"

namespace proctor {

// The folders that would give these tasks away, and the run's own.
std::vector<fs::path> private_folders(const Entries& entries, const fs::path& run);
// The same for a run that was planned earlier, with the folders that the tasks came from.
std::vector<fs::path> private_folders(const Entries& entries, const RunDirectory& run);

// The system that the task runs on, with its digest once that is pinned.
PlannedEnvironment plan_environment(const Task& task);
// Requires: the task was vetted.
Result<PlannedTask> plan_task(const Task& task);
// Who is running proctor, for the record.
std::string operator_name();

// Vets the tasks and pins their sources. It builds nothing, so it has no digests of systems.
Result<Plan> draft_plan(const Machine& machine, Entries& entries, std::optional<int> replicates);
// The same with the systems pinned, which may have to be built.
Result<Plan> make_plan(const Machine& machine, Entries& entries, std::optional<int> replicates);
// Writes in the version that each client reports, or why the agent cannot be tested.
void plan_clients(Plan& plan, const std::vector<Result<ReadyAgent>>& agents);

}  // namespace proctor
