#pragma once

#include "record/run_directory.hpp"
#include "release/audit.hpp"
#include "release/manifest.hpp"
#include "task/task.hpp"

// What can be checked of a run without running anything.
namespace proctor {

// The names of the planned trials that have no record.
Strings missing_trials(const RunDirectory& run);

// Each record is of a planned trial, agrees with the plan and with itself, and names its patch.
Result<> audit_trials(const RunDirectory& run, const Withheld& withheld, Audit& audit);

// The plan says of the task what the task itself does.
Result<> audit_planned_task(const RunDirectory& run, const PlannedTask& planned, const Task& task,
                            Audit& audit);

}  // namespace proctor
