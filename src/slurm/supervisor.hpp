#pragma once

#include "run/lineup.hpp"

namespace proctor::slurm {

struct ClusterChoices {
  Strings sbatch_flags;
  int most_jobs = 1000;  // as many as an array may have, by Slurm's default
  int at_once = 32;
};

// Runs the open trials as a job array, after following any that a killed proctor left. Cancels the
// jobs if it is interrupted. `lineup` gets a purse that knows what they spent. Requires: the caller
// holds the run's lock.
Result<> run_on_cluster(const Machine& machine, const RunDirectory& run, const Entries& entries,
                        Lineup& lineup, const ClusterChoices& choices, Observer& observer);

// For a process that is to run trials itself. Fails while Slurm has jobs of the run.
Result<> expect_no_jobs(const RunDirectory& run);

}  // namespace proctor::slurm
