#pragma once

#include "environment/machine.hpp"
#include "formats/imported_pack.hpp"
#include "task/task.hpp"

namespace proctor {

// Opens the machine when it is first needed, since some tasks are converted without running.
using MachineSource = std::function<Result<const Machine*>()>;

// The labels, environment and limits of a native task in `folder`, to which any Dockerfile is
// copied.
Result<Json> native_terms_of(const Task& task, const fs::path& folder);
// Says what those leave out.
void note_native_terms(const Task& task, Conversion& conversion);

// Writes a native task whose reference solution is what solve.sh does to the working directory, and
// shows that the tests pass with that alone and fail without it. It is bad input if they do not.
Result<Conversion> convert_harbor_task(const Task& original, const fs::path& folder,
                                       const MachineSource& machine);

}  // namespace proctor
