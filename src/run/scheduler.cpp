#include "run/scheduler.hpp"

#include <mutex>
#include <ranges>

#include <fmt/format.h>

#include "run/regrading.hpp"
#include "run/spending.hpp"
#include "run/stop_rules.hpp"
#include "run/trial.hpp"

namespace proctor {
namespace {

constexpr int most_attempts = 3;

// A run may be resumed on another machine, or after the operator's own client has updated itself.
Result<> expect_as_planned(const ReadyAgent& agent, const std::optional<std::string>& version) {
  if (agent.obstacle) return Failure(*agent.obstacle);
  // The loop's version is proctor's, which may be upgraded in the midst of a run.
  if (!version || agent.version == version || agent.definition.is_loop) return {};
  return failure(fmt::format("the client is now at version {}, and the plan names {}",
                             agent.version.value_or("none"), *version),
                 "put that version back, or start a new run");
}

class Scheduler {
 public:
  Scheduler(const Machine& machine, const RunDirectory& run, const Lineup& lineup,
            Observer& observer, Attendant* attendant)
      : machine_(machine),
        run_(run),
        lineup_(lineup),
        observer_(observer),
        attendant_(attendant),
        stop_rules_(run.plan(), lineup, observer) {}

  Result<> run_all(const std::vector<TrialSlot>& trials) {
    observer_.trials_planned(trials.size());
    machine_.slots().for_each(trials.size(), [&](std::size_t index) {
      if (!may_start(trials[index])) return;
      const Result<> ran = run_until_counted(trials[index]);
      const std::scoped_lock lock(mutex_);
      if (!ran && outcome_) outcome_ = ran;
    });
    return outcome_;
  }

 private:
  bool may_start(const TrialSlot& slot) {
    const std::scoped_lock lock(mutex_);
    return outcome_ && !stop_rules_.is_stopped(slot.agent) && !stop_rules_.is_out_of_money(slot);
  }

  [[nodiscard]] RunSupplies supplies_for(const Agent& agent) const {
    return {.prices = lineup_.prices ? &*lineup_.prices : nullptr,
            .purse = is_paid_by_use(agent) ? lineup_.purse.get() : nullptr,
            .attendant = attendant_};
  }

  Result<> run_until_counted(const TrialSlot& slot) {
    // What could not be made ready would fail again in just the same way.
    const bool can_start = lineup_.tasks[slot.task] && lineup_.agents[slot.agent];
    // A person who has seen one attempt would not meet the next afresh.
    const int most = can_start && attendant_ == nullptr ? most_attempts : 1;
    for (int tries = 1;; ++tries) {
      const Trial trial = TRY(attempt(slot));
      const bool is_final = trial.counts() || tries == most || stop_rules_.is_out_of_money(slot);
      observer_.attempt_ended(trial_name(run_.plan(), slot), trial, is_final);
      if (is_final) {
        stop_rules_.note_ending(slot, trial);
        return {};
      }
      if (trial.reason == Reason::provider &&
          machine_.cancellation().wait_for(std::chrono::seconds(tries))) {
        return interrupted();
      }
    }
  }

  // Gives the attempt that now stands. A cluster may run a job twice, so that can be another's.
  Result<Trial> attempt(const TrialSlot& slot) {
    if (machine_.cancellation().cancelled()) return interrupted();
    const std::vector<Trial> earlier = TRY(run_.attempts(slot));
    if (!earlier.empty() && earlier.back().counts()) return earlier.back();
    const Activity activity(observer_, trial_name(run_.plan(), slot), "working");
    Trial trial = begin_trial(run_.plan().tasks[slot.task]);
    const PlannedAgent& agent = run_.plan().agents[slot.agent];
    trial.agent = agent.name;
    trial.agent_version = agent.version;
    trial.model = agent.model;
    trial.replicate = slot.replicate;
    trial.variant = run_.plan().tasks[slot.task].variant_for(slot.replicate);
    trial.attempt = static_cast<int>(earlier.size()) + 1;

    TempFolder records = TRY(run_.begin_attempt());
    Result<> ended = void_on_error(conduct(slot, earlier, records.path(), activity, trial), trial);
    // A cluster signals every process of a job, so the agent or a check may have died of that.
    if (machine_.cancellation().cancelled()) ended = interrupted();
    Result<Trial> standing =
        ended ? commit_in_turn(slot, std::move(trial), records) : Failure(ended.error());
    keep_if_paid_for(records);
    return standing;
  }

  // Of two that race, the first to count stands, and the other is not committed.
  Result<Trial> commit_in_turn(const TrialSlot& slot, Trial trial, TempFolder& records) const {
    for (;;) {
      const fs::path folder = run_.attempt_folder(slot, trial.attempt);
      if (trial.patch) trial.patch->path = folder / "patch.diff";
      if (TRY(run_.try_commit(slot, trial, records))) return trial;
      const std::vector<Trial> rivals = TRY(run_.attempts(slot));
      if (std::ssize(rivals) < trial.attempt) {
        return failure((run_.path() / folder).string() + " holds an attempt already");
      }
      if (rivals.back().counts()) return rivals.back();
      trial.attempt = static_cast<int>(rivals.size()) + 1;
    }
  }

  Result<> conduct(const TrialSlot& slot, const std::vector<Trial>& attempts,
                   const fs::path& records, const Activity& activity, Trial& trial) const {
    const Result<ReadyTask>& task = lineup_.tasks[slot.task];
    const Result<ReadyAgent>& agent = lineup_.agents[slot.agent];
    if (!task) return Failure(task.error().while_doing(trial.task));
    const ReadyTask* variant = TRY(task->as_variant(trial.variant));
    for (const Trial& earlier : attempts | std::views::reverse) {
      if (earlier.reason != Reason::judge) continue;
      activity.enter("judging");
      const fs::path folder = run_.path() / run_.attempt_folder(slot, earlier.attempt);
      return repeat_judging(machine_, *variant, earlier, folder, records, trial);
    }
    if (!agent) return Failure(agent.error());
    TRY(expect_as_planned(*agent, trial.agent_version));
    trial.agent_version = agent->version;
    return conduct_trial(machine_, *variant, *agent, supplies_for(agent->definition), records,
                         activity, trial);
  }

  const Machine& machine_;
  const RunDirectory& run_;
  const Lineup& lineup_;
  Observer& observer_;
  Attendant* attendant_;
  StopRules stop_rules_;

  std::mutex mutex_;
  Result<> outcome_;
};

}  // namespace

Result<bool> is_open(const RunDirectory& run, const TrialSlot& slot) {
  const std::vector<Trial> attempts = TRY(run.attempts(slot));
  return attempts.empty() || !attempts.back().counts();
}

Result<std::vector<TrialSlot>> open_trials(const RunDirectory& run) {
  std::vector<TrialSlot> open;
  for (const TrialSlot& slot : trial_order(run.plan())) {
    if (TRY(is_open(run, slot))) open.push_back(slot);
  }
  return open;
}

Result<> run_trials(const Machine& machine, const RunDirectory& run, const Lineup& lineup,
                    const std::vector<TrialSlot>& trials, Observer& observer,
                    Attendant* attendant) {
  return Scheduler(machine, run, lineup, observer, attendant).run_all(trials);
}

}  // namespace proctor
