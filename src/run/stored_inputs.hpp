#pragma once

#include <set>

#include "record/run_directory.hpp"
#include "run/reuse.hpp"

// A run's own copies of its tasks, agents, judges and prices.
namespace proctor {

fs::path copied_agent_file(const fs::path& inputs, const std::string& name);
fs::path copied_judges_file(const fs::path& inputs);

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
