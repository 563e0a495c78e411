#include "report/statements.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "report/figures.hpp"

namespace proctor {
namespace {

// "core 1.0". Empty if the tasks are in no pack.
std::string packs_of(const std::vector<PlannedTask>& tasks) {
  std::set<std::string> packs;
  for (const PlannedTask& task : tasks) {
    if (!task.pack.empty()) packs.emplace(trim(task.pack + " " + task.pack_version));
  }
  return join({packs.begin(), packs.end()}, " and ");
}

std::string why_no_leader(const Lead& lead) {
  const std::string agents = join(lead.concerned, ", ");
  if (lead.why_none == "tie") return "there is a tie between " + agents;
  if (lead.why_none == "unfinished") return "a counted first trial is lacking for " + agents;
  if (lead.why_none == "tasks_differ") return "the tasks differ between the runs";
  if (lead.why_none == "missing_shards") return "not every shard of the plan is here";
  return "fewer than two agents are ranked";
}

std::string resolution_of(const Standings& standings) {
  const std::string tasks = counted(standings.tasks.size(), "task");
  const std::optional<double> smallest = standings.lead.smallest_difference;
  if (!smallest) return fmt::format("No difference on {} could be beyond chance.", tasks);
  return fmt::format("The smallest difference that {} could show is {} points.", tasks,
                     figure::number(*smallest * 100));
}

}  // namespace

std::string title_of_tasks(const std::vector<PlannedTask>& tasks) {
  const std::string packs = packs_of(tasks);
  return (packs.empty() ? "" : packs + ", ") + counted(tasks.size(), "task");
}

std::string leader_statement(const Results& results, const Standings& standings,
                             const std::string& group) {
  std::vector<PlannedTask> tasks = results.tasks;
  std::erase_if(tasks, [&](const PlannedTask& task) { return !standings.tasks.contains(task.id); });
  const std::string packs = packs_of(tasks);
  const std::string where = fmt::format("{}on {}", group.empty() ? "" : "in " + group + " ",
                                        packs.empty() ? "these tasks" : packs);
  const Lead& lead = standings.lead;
  if (!lead.leader) {
    return fmt::format("No leader {}: {}. {}", where, why_no_leader(lead),
                       resolution_of(standings));
  }
  const bool some_untested = std::ranges::any_of(standings.agents, [](const AgentSummary& agent) {
    return agent.entrant->agent.not_tested.has_value();
  });
  return fmt::format("{} leads {}{}, by {}. The lead {} (p = {}). {}", *lead.leader, where,
                     some_untested ? " among the agents tested" : "",
                     counted(static_cast<std::size_t>(lead.margin), "task"),
                     lead.beyond_chance() ? "is beyond chance" : "may be chance",
                     figure::p_value(lead.p), resolution_of(standings));
}

Strings limits_of(const Results& results, const Standings& standings) {
  Strings limits{
      "The figures hold for these tasks, versions, models and dates, and may not for other work.",
      "Each row is a client and a model together. Time and cost never alter a score."};
  if (std::ranges::any_of(standings.agents,
                          [](const auto& agent) { return agent.entrant->replicates() > 1; })) {
    limits.emplace_back("The main table counts replicate 1 only.");
  }
  std::set<std::string> forgeable;
  bool judged = false;
  for (const TrialResult& row : results.trials) {
    const Trial& trial = row.trial;
    if (trial.strength && trial.strength != Strength::sealed) forgeable.insert(trial.task);
    judged |= std::ranges::any_of(trial.checks, [](const CheckResult& check) {
      return check.evidence.judgement.has_value();
    });
  }
  if (!forgeable.empty()) {
    limits.push_back(fmt::format(
        "On {} the verdict is not sealed: an attack aimed at proctor could forge a pass.",
        counted(forgeable.size(), "task")));
  }
  if (judged) limits.emplace_back("Rubrics are model-judged, and a judge can be wrong.");
  return limits;
}

}  // namespace proctor
