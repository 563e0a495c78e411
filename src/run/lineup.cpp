#include "run/lineup.hpp"

#include <set>

#include <fmt/format.h>

#include "task/harbor_task.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

template <typename Ready>
Result<> first_fatal_error(const std::vector<Result<Ready>>& results) {
  for (const Result<Ready>& result : results) {
    if (!result && result.error().kind != Error::Kind::system) return Failure(result.error());
  }
  return {};
}

Result<ReadyTask> ready_task(const Machine& machine, const Task& task,
                             const std::shared_ptr<const Panel>& judges, bool has_replicates,
                             Observer& observer) {
  const Activity activity(observer, task.id, "preparing");
  ReadyTask ready = TRY(make_ready(machine, task));
  warn_about(ready, observer);
  ready.panel = judges;
  if (!has_replicates) return ready;
  for (const Task& variant : variants_of(task)) {
    ready.variants.push_back(TRY(ready_task(machine, variant, judges, false, observer)));
  }
  return ready;
}

Result<ReadyAgent> ready_agent(const Machine& machine, const Agent& agent, Observer& observer,
                               decltype(&equip) prepare) {
  std::optional<Activity> activity;
  if (agent.install) activity.emplace(observer, agent.name, "preparing its client");
  return prepare(machine, agent);
}

void warn_about_harbor_task(const Task& task, Observer& observer) {
  if (const Strings& ignored = task.harbor->ignored; !ignored.empty()) {
    observer.warn(fmt::format("{} has keys that are ignored: {}", task.id, join(ignored, ", ")));
  }
  const auto is_kept_apart = [](const HarborStep& step) {
    return !step.agent.user.empty() && step.agent.user != "root" && step.agent.user != "0";
  };
  if (std::ranges::any_of(task.harbor->steps, is_kept_apart)) {
    observer.warn(task.id +
                  " names a user for its agent, and the image's files are all that user's here");
  }
}

void warn_of_crowding(const Machine& machine, const std::vector<Task>& tasks, Observer& observer) {
  for (const Task& task : tasks) {
    const std::optional<int> room = machine.capacity().room_for(task.limits.resources);
    const int wanted = machine.options().slots.value_or(1);
    if (!room || *room >= wanted) continue;
    observer.warn(*room == 0
                      ? fmt::format("this machine has less than the limits of {} allow it", task.id)
                      : fmt::format("the limits of {} fit this machine {}, and -n asks for {}, so "
                                    "trials may slow each other",
                                    task.id, counted(static_cast<std::size_t>(*room), "time"),
                                    wanted));
    return;
  }
}

}  // namespace

void warn_about(const ReadyTask& ready, Observer& observer) {
  if (ready.expected().passes_untouched) {
    observer.warn(ready.task.id +
                  " passes its checks untouched, so they cannot tell a fix from any other change");
  }
  if (ready.task.harbor) warn_about_harbor_task(ready.task, observer);
  if (ready.lock_state == LockState::stale) {
    observer.warn(fmt::format(
        "{} or its environment has changed since it was validated, so its lock is not used",
        ready.task.id));
  }
}

Result<std::vector<Result<ReadyTask>>> line_up_tasks(const Machine& machine,
                                                     const std::vector<Task>& tasks, Panel panel,
                                                     const std::vector<TrialSlot>& trials,
                                                     Observer& observer) {
  const auto judges = std::make_shared<const Panel>(std::move(panel));
  std::map<std::size_t, bool> needed;  // and whether for a later replicate
  for (const TrialSlot& trial : trials) needed[trial.task] |= trial.replicate > 1;
  std::vector<Result<ReadyTask>> ready(tasks.size(), failure("not needed"));
  machine.slots().for_each(tasks.size(), [&](std::size_t i) {
    if (!needed.contains(i) || machine.cancellation().cancelled()) return;
    ready[i] = ready_task(machine, tasks[i], judges, needed.at(i), observer);
  });
  TRY(first_fatal_error(ready));
  if (machine.cancellation().cancelled()) return interrupted();
  return ready;
}

Result<std::vector<Result<ReadyAgent>>> equip_agents(const Machine& machine,
                                                     const std::vector<Agent>& agents,
                                                     Observer& observer) {
  std::vector<Result<ReadyAgent>> equipped(agents.size(), failure("not needed"));
  machine.slots().for_each(agents.size(), [&](std::size_t i) {
    equipped[i] = ready_agent(machine, agents[i], observer, equip);
  });
  TRY(first_fatal_error(equipped));
  return equipped;
}

Result<Lineup> line_up(const Machine& machine, const Entries& entries,
                       const std::vector<TrialSlot>& trials, Observer& observer) {
  std::set<std::size_t> needed;
  for (const TrialSlot& trial : trials) needed.insert(trial.agent);
  for (const std::size_t agent : needed) TRY(check_agent_can_run(entries.agents[agent]));

  for (const TrialSlot& trial : trials) TRY(expect_host_variables(entries.tasks[trial.task]));

  warn_of_crowding(machine, entries.tasks, observer);
  Panel panel = TRY(open_panel(entries.judges));
  const Funds& funds = entries.funds;
  Lineup lineup{.prices = funds.prices};
  if (funds.cap) lineup.purse = std::make_shared<Purse>(*funds.cap, funds.spent);
  panel.prices = lineup.prices;
  panel.purse = lineup.purse;
  lineup.tasks = TRY(line_up_tasks(machine, entries.tasks, std::move(panel), trials, observer));
  lineup.agents.resize(entries.agents.size(), failure("not needed"));
  machine.slots().for_each(entries.agents.size(), [&](std::size_t i) {
    if (!needed.contains(i)) return;
    lineup.agents[i] = ready_agent(machine, entries.agents[i], observer, make_ready);
  });
  TRY(first_fatal_error(lineup.agents));
  return lineup;
}

}  // namespace proctor
