#pragma once

#include "run/lineup.hpp"

namespace proctor {

// The run's agents, and for each of its tasks the version to grade with: the one among `names`,
// else the one in the folder that it came from if `follow_origins`, else the run's own copy.
Result<Entries> entries_for_regrading(const RunDirectory& run, const Strings& names,
                                      bool follow_origins);

// The old plan, with these tasks in it. Vets them.
Result<Plan> plan_regrading(const Machine& machine, const RunDirectory& old, Entries& entries);

// What the attempt in `folder` handed in. Fails if the patch is not the one that it records.
Result<Submission> stored_submission(const fs::path& folder, const PatchRecord& record);

struct Regraded {
  Trial before;
  Trial after;
};

// Commits to `fresh` a new verdict on each submission that `old` stored. What the agent did stands:
// a timeout stays a timeout, and a trial stays void unless a judge made it so.
Result<std::vector<Regraded>> regrade_trials(const Machine& machine, const RunDirectory& old,
                                             const RunDirectory& fresh, const Lineup& lineup,
                                             Observer& observer);

// Makes `trial` a new attempt from one that a judge's failure voided. The work and the other checks
// stand, and only what was not judged is judged.
Result<> repeat_judging(const Machine& machine, const ReadyTask& task, const Trial& voided,
                        const fs::path& its_folder, const fs::path& records, Trial& trial);

}  // namespace proctor
