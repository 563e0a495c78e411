#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "base/scratch.hpp"

namespace proctor {

// Removes folders on a thread of its own, since that can take as long as filling them did. All are
// gone once it is.
class Janitor {
 public:
  Janitor();

  // When it is behind, the caller does the work, so that what waits cannot fill the disk.
  void discard(TempFolder folder);

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any arrival_;
  std::list<TempFolder> waiting_;
  std::jthread thread_;  // last, so that it ends first
};

}  // namespace proctor
