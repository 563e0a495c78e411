#pragma once

#include "environment/environment.hpp"
#include "task/task.hpp"
#include "tree/listing.hpp"

// A task's install steps and its set-up.
namespace proctor {

// Where package managers keep what they would otherwise put in the home, which must start empty.
inline constexpr const char* dependencies_folder = "/deps";

// For a digest. Empty if there are none.
std::string describe_install_steps(const std::vector<InstallStep>& steps);

// Works on `folder/tree`, which holds the files of `source`, and makes `folder/deps`.
Result<> set_workspace_up(const Machine& machine, const Task& task, const Environment& environment,
                          const Listing& source, const fs::path& folder);

}  // namespace proctor
