#pragma once

#include "formats/imported_pack.hpp"
#include "task/task.hpp"

// SWE-Atlas's tasks. They are Harbor tasks, whose verifiers all do one of three things.
namespace proctor {

[[nodiscard]] bool is_atlas_task(const fs::path& folder);

// Writes a native task to `folder`, from the original's files alone.
Result<Conversion> convert_atlas_task(const Task& original, const fs::path& folder);

// The text that marks these tasks as not for training; empty if the task has none.
std::string atlas_canary(const fs::path& folder);

}  // namespace proctor
