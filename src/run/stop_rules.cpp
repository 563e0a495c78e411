#include "run/stop_rules.hpp"

#include <fmt/format.h>

namespace proctor {
namespace {

constexpr int provider_failures_that_stop_an_agent = 3;

}  // namespace

bool StopRules::is_stopped(std::size_t agent) const {
  const std::scoped_lock lock(mutex_);
  const auto failures = provider_failures_.find(agent);
  return failures != provider_failures_.end() &&
         failures->second >= provider_failures_that_stop_an_agent;
}

bool StopRules::spends(const TrialSlot& slot) const {
  const Result<ReadyTask>& task = lineup_->tasks[slot.task];
  const Result<ReadyAgent>& agent = lineup_->agents[slot.agent];
  const bool is_judged = task && task->task.has_rubric() && !plan_->judges.empty();
  return is_judged || (agent && is_paid_by_use(agent->definition));
}

bool StopRules::is_out_of_money(const TrialSlot& slot) const {
  return lineup_->purse && spends(slot) && lineup_->purse->refusal();
}

void StopRules::note_ending(const TrialSlot& slot, const Trial& trial) {
  const std::scoped_lock lock(mutex_);
  int& in_a_row = provider_failures_[slot.agent];
  if (in_a_row >= provider_failures_that_stop_an_agent) return;
  in_a_row = trial.reason == Reason::provider ? in_a_row + 1 : 0;
  if (in_a_row < provider_failures_that_stop_an_agent) return;
  observer_->warn(fmt::format("{} is stopped, as its provider failed {} trials in a row: {}",
                              plan_->agents[slot.agent].name, in_a_row, trial.detail));
}

}  // namespace proctor
