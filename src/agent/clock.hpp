#pragma once

#include <functional>
#include <mutex>

#include "base/time.hpp"

namespace proctor {

// The time that an agent has used, without what it spent waiting for others. Any thread may use it.
class AgentClock {
 public:
  // Stands still for as long as it lives. Pauses may overlap.
  class Pause {
   public:
    explicit Pause(AgentClock& clock);
    Pause(const Pause&) = delete;
    ~Pause();

   private:
    AgentClock* clock_;
  };

  // `waited` gives time that is off the clock for another reason.
  AgentClock(Duration limit, std::function<Duration()> waited)
      : limit_(limit), waited_(std::move(waited)) {}

  // Requires: no other thread uses it yet.
  void start() { started_ = Clock::now(); }
  // From now on it has this long. Requires: no other thread asks what is left.
  void allow(Duration time) { limit_ = used() + time; }

  [[nodiscard]] Duration time_off() const;
  [[nodiscard]] Duration used() const;
  [[nodiscard]] Duration left() const { return std::max(limit_ - used(), Duration::zero()); }

 private:
  Duration limit_;
  std::function<Duration()> waited_;
  Clock::time_point started_ = Clock::now();

  mutable std::mutex mutex_;
  int pauses_ = 0;
  Clock::duration paused_{};
  std::optional<Clock::time_point> paused_since_;
};

}  // namespace proctor
