#pragma once

#include "run/lineup.hpp"
#include "slurm/submission.hpp"

namespace proctor::slurm {

// Hands each job its variables and shows its progress, until none has anything left to do. Jobs
// that could start no trial are taken out of the queue. `trials` are those to show.
Result<> follow_array(const RunDirectory& run, const Submission& submission, const Lineup& lineup,
                      const std::vector<TrialSlot>& trials, const Cancellation& cancellation,
                      Observer& observer);

}  // namespace proctor::slurm
