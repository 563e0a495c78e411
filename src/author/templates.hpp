#pragma once

#include "base/result.hpp"
#include "base/text.hpp"

// Small tasks to start from. See templates/.
namespace proctor {

// Makes `folder` a task of that kind or, with no kind, a pack with one of each. It must be empty or
// absent. Gives the tasks' folders.
Result<std::vector<fs::path>> write_templates(const fs::path& folder, const std::string& kind);

}  // namespace proctor
