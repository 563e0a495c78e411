#pragma once

#include "base/toml.hpp"
#include "task/task.hpp"

namespace proctor {

// A draft may still lack its reference solution.
enum class Completeness : std::uint8_t { whole, draft };

// Reads the tasks that `name` stands for, sorted by id: a task folder, a folder of tasks at any
// depth, or a shipped pack. Each gets the defaults of the nearest pack.toml above it.
Result<std::vector<Task>> load_tasks(const std::string& name,
                                     Completeness completeness = Completeness::whole);
// The same, where `name` must stand for just one.
Result<Task> load_one_task(const std::string& name,
                           Completeness completeness = Completeness::whole);

// Where those tasks are, without reading them.
Result<std::vector<fs::path>> task_folders_of(const std::string& name);

// The tasks of several names. Keeps the tasks whose id matches one of `globs`, if any are given.
Result<std::vector<Task>> select_tasks(const Strings& names, const Strings& globs);

Result<Task> load_task(const fs::path& folder, Completeness completeness = Completeness::whole);
// With `document` for its task.toml, and in no pack.
Result<Task> load_task_as(const fs::path& folder, const TomlDocument& document);

// The task's variants, on its system and its commit as those are now pinned.
std::vector<Task> variants_of(const Task& task);
// Each task, followed by its variants.
std::vector<Task> with_variants(const std::vector<Task>& tasks);

// What a pack says of itself.
struct PackStatement {
  std::string name;
  std::string version;
  std::string description;
  std::string cutoff;
  std::string limits;
  std::string canary;
};
Result<PackStatement> read_pack_statement(const fs::path& folder);

}  // namespace proctor
