#pragma once

#include <sys/types.h>

#include <memory>

#include "base/result.hpp"
#include "terms/limits.hpp"

namespace proctor {

// One control group, of either version. Under version 1 each controller has a folder of its own.
struct Cgroup {
  int version = 0;                          // 0 if there is none to be seen
  std::map<std::string, fs::path> folders;  // by controller: "cpu", "memory" and "pids"

  // `process` is a process's id, or "self".
  static Cgroup of(const std::string& process);

  // The limits that the kernel says are set on the group itself. Its tasks include pid 1.
  [[nodiscard]] Resources limits() const;
  // "memory" or "processes", if the kernel has had to enforce one of those.
  [[nodiscard]] std::optional<std::string> breach() const;
};

// Has a process of one thread write "0" to this file of a cgroup. The kernel can move it that way
// without stopping every processor, which takes as long as starting the sandbox does.
using SelfMover = std::function<bool(int descriptor)>;

// Makes groups beneath proctor's own. Safe to use from several threads.
class CgroupMaker {
 public:
  // Finds the controllers that this process may use, and removes what dead processes left.
  CgroupMaker();

  // Puts the process in a new group, with as many of the limits as can be set. The group is removed
  // when the result is dropped, by which time its processes must have ended.
  [[nodiscard]] std::shared_ptr<const Cgroup> confine(pid_t process, const Resources& limits,
                                                      const SelfMover& move_itself = {}) const;

 private:
  Cgroup parent_;
};

}  // namespace proctor
