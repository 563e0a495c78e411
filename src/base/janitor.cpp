#include "base/janitor.hpp"

namespace proctor {

Janitor::Janitor() : thread_([this](const std::stop_token& stop) { work(stop); }) {}

void Janitor::discard(TempFolder folder) {
  constexpr std::size_t most_waiting = 2;
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() >= most_waiting) return;
  waiting_.push_back(std::move(folder));
  arrival_.notify_one();
}

void Janitor::work(const std::stop_token& stop) {
  for (;;) {
    // Declared first, so that it is removed once the lock is free.
    std::list<TempFolder> taken;
    std::unique_lock lock(mutex_);
    if (!arrival_.wait(lock, stop, [this] { return !waiting_.empty(); })) return;
    taken.splice(taken.end(), waiting_, waiting_.begin());
  }
}

}  // namespace proctor
