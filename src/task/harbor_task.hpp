#pragma once

#include "task/contents.hpp"

// A Harbor task that is run as it is.
namespace proctor {

// `document` is the folder's task.toml: Harbor's own, or the one that a run keeps beside its copy.
bool is_harbor_task(const fs::path& folder, const TomlDocument& document);
Result<Task> read_harbor_task(const fs::path& folder, const TomlDocument& document);

Result<TaskDigests> digest_harbor_task(const Task& task);
Result<> copy_harbor_task(const Task& task, const fs::path& folder);

// Names what the task asks for and proctor cannot honour.
Result<> expect_supported(const Task& task);
// Refuses a Harbor task, for what needs a workspace or a patch.
Result<> expect_workspace(const Task& task);

// Gives the task those of `allowed` that it asks for.
void allow_host_variables(Task& task, const Strings& allowed);
// Fails if it needs one that is not allowed or not set.
Result<> expect_host_variables(const Task& task);
// With the host's values, or their fallbacks, filled in.
Result<Variables> fill_in_variables(const Task& task, Variables variables);
// The values that came from the host.
Strings host_values_of(const Task& task);

}  // namespace proctor
