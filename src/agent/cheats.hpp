#pragma once

#include <map>

#include "environment/workspace.hpp"

// Patches that fix nothing, with which proctor tests its own grading and each task's checks.
namespace proctor {

// One kind in cheats/, fitted to a task.
struct Cheat {
  std::string name;
  std::string description;
  std::map<std::string, std::optional<std::string>> files;  // new contents; none deletes
};

struct CheatTarget {
  Strings runners;  // the shipped runners of the required checks, by canonical name
  // The existing files, other than tests, that the reference solution changes.
  Strings source_files;
  Strings test_files;
  fs::path tree;
};

Result<CheatTarget> cheat_target(const Machine& machine, const Task& task,
                                 const Workspace& workspace);
// Those that apply, sorted by name.
Result<std::vector<Cheat>> cheats_for(const CheatTarget& target);
// Edits a copy of the baseline. Follows no link.
Result<> play_cheat(const Cheat& cheat, const fs::path& workspace);

}  // namespace proctor
