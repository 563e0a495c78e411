#pragma once

#include "formats/harbor_task_export.hpp"
#include "grade/ready_task.hpp"

namespace proctor::harbor_export {

// The names of the checks that the verifier is to run. Needs no sandbox.
Result<Strings> choose_checks(const Task& task, const Choices& choices, ExportedTask& exported);

// Writes tests/: the verifier of runners/harbor-verifier, and all that it reads. `source` is the
// code before its set-up. Gives the longest that it can take, in seconds.
Result<double> write_tests(const ReadyTask& ready, const Strings& checks, const Baseline& source,
                           const fs::path& folder);

}  // namespace proctor::harbor_export
