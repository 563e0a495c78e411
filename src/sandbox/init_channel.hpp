#pragma once

#include "sandbox/confinement.hpp"

namespace proctor {

// A program that leads to proctor-init as a sandbox's pid 1, and that ends when that does.
struct Launcher {
  Invocation invocation;
  // Where pid 1 will connect to. With none, the program must pass descriptor 3 on to it.
  UniqueFd listener;
  std::vector<UniqueFd> files;  // the program gets them from descriptor 4 on
  MountTable mounts;
  Resources limits;
  // Gives the cgroup of pid 1, from its id on the host. Called only if there are limits.
  std::function<std::shared_ptr<const Cgroup>(pid_t, const SelfMover&)> cgroup_of;
  ProcessCount process_count = ProcessCount::shared;
  // Called, if set, when the program had to be killed.
  std::function<void()> clean_up;
};

// Starts it, and gives the session that speaks to pid 1.
Result<std::unique_ptr<Session>> launch_session(Launcher launcher);

}  // namespace proctor
