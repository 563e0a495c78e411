#pragma once

#include "grade/expectations.hpp"

namespace proctor {

// Expectations, with the digests of all that they depend on. It is both task.lock and the cache's
// record.
struct TaskLock {
  int format = 1;
  std::string task_digest;
  std::string environment_digest;            // the system, the set-up and the runners' revisions
  std::optional<std::string> system_digest;  // of the pinned system alone, as a plan names it
  std::optional<std::string> base_commit;
  Expectations expectations;
};

// Nothing if the file is absent, damaged or of another format.
std::optional<TaskLock> read_lock(const fs::path& file);
Result<> write_lock(const fs::path& file, const TaskLock& lock);

}  // namespace proctor
