#pragma once

#include "environment/host.hpp"
#include "task/contents.hpp"
#include "tree/baseline.hpp"

namespace proctor {

// A task's code after its set-up, and the system that it runs on.
struct Workspace {
  Baseline baseline;
  Environment environment;  // with what the set-up installed outside the workspace
  std::string digest;
  std::optional<std::string> system;  // the digest of its pinned system
};

// Replaces a git source's revision by its commit's full id.
Result<> pin_source(Task& task);

// Builds the task's system if it names one, and ties the task to it by its digest and versions.
Result<> pin_system(const Machine& machine, Task& task);

// The host's folders that would give the tasks' solutions or checks away.
std::vector<fs::path> private_folders_of(const std::vector<Task>& tasks);

// Takes the source, plants the patch, runs the set-up and commits the result, or finds all that in
// the cache. Requires: the source is pinned, and `source_digest` is its digest. A Harbor task gets
// only its system.
Result<Workspace> prepare_workspace(const Machine& machine, const Task& task,
                                    const std::string& source_digest);

}  // namespace proctor
