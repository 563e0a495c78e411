#include "analysis/summary.hpp"

#include <algorithm>

namespace proctor {
namespace {

using TaskIds = std::set<std::string>;

// Those of the runs that the section draws on. An attended run adds none to the main table.
TaskIds tasks_in(const Results& results, Section section) {
  std::set<std::size_t> runs;
  for (const Entrant& entrant : results.entrants) {
    if (entrant.section == section) runs.insert(entrant.runs.begin(), entrant.runs.end());
  }
  TaskIds tasks;
  for (const std::size_t run : runs) {
    const Plan& plan = results.runs[run].plan;
    if (plan.kind == "outside") continue;
    for (const PlannedTask& task : plan.tasks) tasks.insert(task.id);
  }
  for (const Entrant& entrant : results.entrants) {
    if (entrant.section != section) continue;
    for (const auto& [task, replicates] : entrant.planned) tasks.insert(task);
  }
  return tasks;
}

std::string status_of(const AgentSummary& summary) {
  if (summary.entrant->agent.control) return "control";
  if (summary.all.passes.attempted == 0) return "not_tested";
  return summary.first.passes.attempted == summary.planned ? "complete" : "partial";
}

struct Contestant {
  std::string name;
  bool complete = false;
  int passed = 0;
  TaskPasses first;
  TaskPasses all;
};

std::vector<PairSummary> pairs_of(const std::vector<Contestant>& contestants) {
  std::vector<PairSummary> pairs;
  std::vector<double> first;
  std::vector<double> all;
  for (auto a = contestants.begin(); a != contestants.end(); ++a) {
    for (auto b = a + 1; b != contestants.end(); ++b) {
      PairSummary pair{.a = a->name,
                       .b = b->name,
                       .first = paired_difference(a->first, b->first),
                       .all = paired_difference(a->all, b->all)};
      pair.p = mcnemar_p(pair.first.wins, pair.first.losses);
      first.push_back(pair.p);
      all.push_back(pair.all.p.two_sided);
      pairs.push_back(std::move(pair));
    }
  }
  first = holm_adjusted(first);
  all = holm_adjusted(all);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs[i].p_adjusted = first[i];
    pairs[i].all_p_adjusted = all[i];
  }
  return pairs;
}

Lead lead_of(std::vector<Contestant> contestants, const Standings& standings, bool tasks_differ,
             bool lacks_shards) {
  Lead lead{.smallest_difference =
                smallest_detectable_difference(static_cast<int>(standings.tasks.size()),
                                               static_cast<int>(standings.pairs.size()))};
  const auto none = [&](const char* why) {
    lead.why_none = why;
    return lead;
  };
  if (contestants.size() < 2) return none("too_few_agents");
  if (tasks_differ) return none("tasks_differ");
  if (lacks_shards) return none("missing_shards");
  for (const Contestant& one : contestants) {
    if (!one.complete) lead.concerned.push_back(one.name);
  }
  if (!lead.concerned.empty()) return none("unfinished");
  std::ranges::stable_sort(contestants, std::greater(), &Contestant::passed);
  const Contestant& best = contestants[0];
  lead.margin = best.passed - contestants[1].passed;
  if (lead.margin == 0) {
    for (const Contestant& one : contestants) {
      if (one.passed == best.passed) lead.concerned.push_back(one.name);
    }
    return none("tie");
  }
  lead.leader = best.name;
  lead.p = 0;
  for (const PairSummary& pair : standings.pairs) {
    if (pair.a == best.name || pair.b == best.name) lead.p = std::max(lead.p, pair.p_adjusted);
  }
  return lead;
}

Standings standings_on(const Results& results, Section section, TaskIds tasks) {
  Standings standings{.tasks = std::move(tasks)};
  std::vector<Contestant> contestants;
  for (const Entrant& entrant : results.entrants) {
    if (entrant.section != section) continue;
    Rows rows = rows_of(results, entrant);
    std::erase_if(rows,
                  [&](const auto* row) { return !standings.tasks.contains(row->trial.task); });
    AgentSummary agent{.entrant = &entrant,
                       .planned = static_cast<int>(standings.tasks.size()),
                       .first = measure(first_replicate(rows)),
                       .all = measure(rows),
                       .robustness = robustness_of(rows, entrant.replicates())};
    agent.status = status_of(agent);
    if (entrant.ranked()) {
      contestants.push_back({.name = entrant.name,
                             .complete = agent.status == "complete",
                             .passed = agent.first.passes.passed,
                             .first = passes_by_task(first_replicate(rows)),
                             .all = passes_by_task(rows)});
    }
    standings.agents.push_back(std::move(agent));
  }
  standings.pairs = pairs_of(contestants);
  const bool tasks_differ = std::ranges::any_of(results.mismatches, [&](const Mismatch& mismatch) {
    return standings.tasks.contains(mismatch.task);
  });
  standings.lead =
      lead_of(std::move(contestants), standings, tasks_differ, !results.missing_shards.empty());
  return standings;
}

}  // namespace

Standings standings_of(const Results& results, Section section) {
  return standings_on(results, section, tasks_in(results, section));
}

Strings grouping_fields() { return {"category", "difficulty", "language", "tag"}; }

Strings groups_of(const PlannedTask& task, std::string_view field) {
  const std::string none = "unspecified";
  if (field == "difficulty") return {task.difficulty.value_or(none)};
  if (field == "language") return {task.language.value_or(none)};
  if (field == "tag") return task.tags.empty() ? Strings{none} : task.tags;
  return {task.category};
}

std::map<std::string, Standings> standings_by(const Results& results, std::string_view field,
                                              Section section) {
  const TaskIds all = tasks_in(results, section);
  std::map<std::string, TaskIds> groups;
  for (const PlannedTask& task : results.tasks) {
    if (!all.contains(task.id)) continue;
    for (const std::string& group : groups_of(task, field)) groups[group].insert(task.id);
  }
  std::map<std::string, Standings> standings;
  for (auto& [group, tasks] : groups) {
    standings[group] = standings_on(results, section, std::move(tasks));
  }
  return standings;
}

}  // namespace proctor
