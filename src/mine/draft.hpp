#pragma once

#include "mine/candidates.hpp"
#include "mine/recipe.hpp"

namespace proctor {

// The mutant of a test-writing task.
inline constexpr const char* undone_fix = "undone-fix";

// A task's folder while it is being proved.
struct TaskDraft {
  std::string id;
  fs::path folder;
  TaskKind kind = TaskKind::fix;
  const Fix& fix;
  const FileRoles& roles;
  const CommitFilter& filter;
  fs::path repository;

  // Makes the folder, with all that no recipe changes. `scratch` is a folder to work in.
  [[nodiscard]] Result<> write_files(const fs::path& scratch) const;
  [[nodiscard]] Result<> write_settings(const TestRecipe& recipe, const Strings& set_aside,
                                        Duration timeout) const;
};

}  // namespace proctor
