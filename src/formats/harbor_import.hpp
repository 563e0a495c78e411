#pragma once

#include "formats/harbor_conversion.hpp"

namespace proctor {

// `path` is a Harbor task, or a folder of them at any depth.
Result<ImportAccount> import_harbor(const fs::path& path, const fs::path& output,
                                    const MachineSource& machine);

}  // namespace proctor
