#pragma once

#include "agent/client.hpp"
#include "grade/judges.hpp"
#include "grade/ready_task.hpp"
#include "run/funds.hpp"
#include "run/observer.hpp"

namespace proctor {

// The tasks and agents of a run, in the plan's order.
struct Entries {
  std::vector<Task> tasks;
  std::vector<Agent> agents;
  std::vector<Judge> judges;
  Funds funds;
  std::vector<RefusedTask> refused;
  std::optional<PlannedSample> sample;  // that the tasks are
  std::optional<PlannedShard> shard;
};

// The same, made ready. One that could not be affects its own trials, and no others.
struct Lineup {
  std::vector<Result<ReadyTask>> tasks;
  std::vector<Result<ReadyAgent>> agents;
  std::optional<Prices> prices;
  std::shared_ptr<Purse> purse;  // shared with the judges; null if there is no cap
};

// Runs set-ups and reference solutions, and installs clients, for what `trials` need. Fails on bad
// input or an interruption.
Result<Lineup> line_up(const Machine& machine, const Entries& entries,
                       const std::vector<TrialSlot>& trials, Observer& observer);
// Installs the clients and no more, so it needs no key.
Result<std::vector<Result<ReadyAgent>>> equip_agents(const Machine& machine,
                                                     const std::vector<Agent>& agents,
                                                     Observer& observer);
// The tasks alone, with their judges.
Result<std::vector<Result<ReadyTask>>> line_up_tasks(const Machine& machine,
                                                     const std::vector<Task>& tasks, Panel panel,
                                                     const std::vector<TrialSlot>& trials,
                                                     Observer& observer);

// Says what makes the task's verdicts doubtful.
void warn_about(const ReadyTask& ready, Observer& observer);

}  // namespace proctor
