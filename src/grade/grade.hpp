#pragma once

#include "grade/ready_task.hpp"
#include "record/trial.hpp"

namespace proctor {

// The outcome is the same either way, but only a whole grading has every check's score.
enum class Extent : std::uint8_t { whole, to_first_failure };

// The one grading function. Fills in the trial's patch, findings, checks and strength, and holds
// against it whatever they show. Logs go to `records`, unless that is empty. An error is never the
// submission's fault. Rubrics come last, and go to the task's panel.
Result<> grade(const Machine& machine, const ReadyTask& ready, const Submission& submission,
               const fs::path& records, Trial& trial, const ControlSeeds& seeds = {},
               Extent extent = Extent::whole);

}  // namespace proctor
