#pragma once

#include "formats/harbor_task_export.hpp"

namespace proctor::harbor_export {

Result<> expect_a_system_to_build_on(const Task& task, const Choices& choices);

// Writes environment/: the Dockerfile, and the source and set-up that it is sent. `source` is the
// code before its set-up.
Result<> write_environment(const Task& task, const Choices& choices, const fs::path& source,
                           const fs::path& folder, ExportedTask& exported);

}  // namespace proctor::harbor_export
