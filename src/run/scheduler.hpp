#pragma once

#include "agent/work.hpp"
#include "record/run_directory.hpp"
#include "run/lineup.hpp"

namespace proctor {

// Whether the trial has no counted outcome.
Result<bool> is_open(const RunDirectory& run, const TrialSlot& slot);
// Those that are open, in the plan's order.
Result<std::vector<TrialSlot>> open_trials(const RunDirectory& run);

// Runs them, in the machine's slots, and commits each attempt as it ends. Fails only when
// interrupted, or when the run directory cannot be written. Requires: the caller holds the run's
// lock, or works for one that does.
Result<> run_trials(const Machine& machine, const RunDirectory& run, const Lineup& lineup,
                    const std::vector<TrialSlot>& trials, Observer& observer,
                    Attendant* attendant = nullptr);

}  // namespace proctor
