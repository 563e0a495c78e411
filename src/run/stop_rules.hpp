#pragma once

#include <mutex>

#include "run/lineup.hpp"

namespace proctor {

// Which trials may still start: none that would spend once the cap is reached, and none of an
// agent whose provider keeps failing. Safe to use from several threads.
class StopRules {
 public:
  StopRules(const Plan& plan, const Lineup& lineup, Observer& observer)
      : plan_(&plan), lineup_(&lineup), observer_(&observer) {}

  [[nodiscard]] bool is_stopped(std::size_t agent) const;
  [[nodiscard]] bool spends(const TrialSlot& slot) const;
  // A trial that costs nothing goes on when the cap is reached.
  [[nodiscard]] bool is_out_of_money(const TrialSlot& slot) const;
  // Hears each trial's last attempt.
  void note_ending(const TrialSlot& slot, const Trial& trial);

 private:
  const Plan* plan_;
  const Lineup* lineup_;
  Observer* observer_;

  mutable std::mutex mutex_;
  std::map<std::size_t, int> provider_failures_;  // in a row, by agent
};

}  // namespace proctor
