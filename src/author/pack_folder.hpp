#pragma once

#include "base/result.hpp"

namespace proctor {

// Makes the folder a pack, unless it is one. A file or a task there is bad input.
Result<> ensure_pack(const fs::path& folder, const std::string& description);

}  // namespace proctor
