#pragma once

#include <mutex>

#include "agent/attendant.hpp"
#include "agent/clock.hpp"

namespace proctor {

// One person's part in one trial: when they are asked, and what their help does.
class Attendance {
 public:
  // Told of each action once it is carried out.
  using Scribe = std::function<void(const Help&, int calls)>;

  Attendance(Attendant& attendant, Workbench bench, AgentClock& clock, Scribe scribe)
      : attendant_(&attendant),
        bench_(std::move(bench)),
        clock_(&clock),
        scribe_(std::move(scribe)) {}

  // Holds a model call while the person steps in. False says that the stint must end, so that the
  // agent can be told what they did. Any thread may call it.
  bool may_call(int calls);
  // What to tell the agent next, or nothing if it is done.
  Result<std::optional<std::string>> next_message(const Stint& stint, int calls);

 private:
  // These require that the mutex is held.
  void consult(int calls, const Stint* ended);
  Result<> give(Help help, int calls);
  [[nodiscard]] bool has_news() const { return !outcome_ || !to_tell_.empty(); }

  Attendant* attendant_;
  Workbench bench_;
  AgentClock* clock_;
  Scribe scribe_;

  std::mutex mutex_;
  Strings to_tell_;
  Result<> outcome_;
};

}  // namespace proctor
