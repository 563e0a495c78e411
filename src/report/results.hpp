#pragma once

#include "analysis/results.hpp"

// Reading runs from the disk.
namespace proctor {

// Trajectories are large, and only the figures on commands need them.
enum class Trajectories : std::uint8_t { skip, read };

// Reads the runs, with their strikes applied, and merges them.
Result<Results> read_results(const std::vector<RunDirectory>& runs,
                             Trajectories trajectories = Trajectories::read);
Result<Results> read_results(const RunDirectory& run,
                             Trajectories trajectories = Trajectories::read);
// The same with only what figures and tables need, which is all that a large run has room for.
Result<Results> read_abridged_results(const std::vector<RunDirectory>& runs,
                                      Trajectories trajectories = Trajectories::read);
// With all its evidence, which is read again if the results are abridged.
Result<TrialResult> in_full(const Results& results, const TrialResult& row);

// For a reader that goes trial by trial. None if the trial has not ended.
Result<std::optional<TrialResult>> read_trial(const RunDirectory& run,
                                              const std::vector<Amendment>& amendments,
                                              const TrialSlot& slot);
// From the trajectory in a folder.
std::optional<CommandCounts> read_commands(const fs::path& folder);

}  // namespace proctor
