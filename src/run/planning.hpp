#pragma once

#include <set>

#include "record/run_directory.hpp"
#include "run/reuse.hpp"

namespace proctor {

struct RunRequest {
  Strings tasks;
  Strings task_globs;
  Strings agents;  // none stands for the controls
  ModelChoices choices;
  fs::path judge;  // empty if there is none
  std::optional<int> replicates;
  bool on_host = false;
  Strings allowed_variables;
  fs::path prices;  // empty if there are none
  std::optional<double> max_cost;
  std::optional<std::size_t> sample;
  std::optional<std::uint64_t> seed;
  std::optional<std::string> shard;  // "I/N"
};

// Reads every task and agent that the request names. Refuses a cap that could not be kept.
Result<Entries> read_entries(const RunRequest& request, const Cancellation& cancellation);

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

// Writes the plan, beside a copy of every task and agent. From then on only the copies are read, so
// a run is not disturbed by an edit, and can be resumed wherever it is moved.
Result<RunDirectory> lock_plan(const fs::path& path, const Plan& plan, const Entries& entries,
                               const std::vector<ReusedAttempt>& reused = {});
// Copies in the tasks and judges that a run of outside work does not have yet.
Result<> add_inputs(const RunDirectory& run, const Entries& entries);

// The folder that a task was copied from, or empty if the run does not say.
fs::path origin_of(const RunDirectory& run, const std::string& task_id);

// The run's own copies. Fails if one is not what the plan names. That takes reading all of a
// task's files, so it can be kept to the tasks at the positions in `needed`.
Result<Entries> stored_entries(const RunDirectory& run,
                               const std::optional<std::set<std::size_t>>& needed = {});
// For a line-up that was made ready from the originals.
Result<> switch_to_stored_tasks(Lineup& lineup, const RunDirectory& run);

}  // namespace proctor
