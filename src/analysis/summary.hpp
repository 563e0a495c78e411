#pragma once

#include <set>

#include "analysis/paired.hpp"

namespace proctor {

struct AgentSummary {
  const Entrant* entrant = nullptr;
  std::string status;  // "complete", "partial", "not_tested" or "control"
  int planned = 0;     // the tasks that it is measured on
  Metrics first;       // replicate 1
  Metrics all;
  Robustness robustness;
};

struct PairSummary {
  std::string a;
  std::string b;
  PairedDifference first;  // replicate 1
  double p = 1;            // McNemar's, on that
  double p_adjusted = 1;
  PairedDifference all;
  double all_p_adjusted = 1;
};

struct Lead {
  std::optional<std::string> leader;
  // "too_few_agents", "tasks_differ", "missing_shards", "unfinished" or "tie"
  std::string why_none;
  Strings concerned;  // the agents that have not finished, or that are tied
  int margin = 0;     // in tasks, over the next
  double p = 1;       // the highest of the leader's adjusted ones
  std::optional<double> smallest_difference;

  [[nodiscard]] bool beyond_chance() const { return leader && p < significance; }
};

// How the agents stand on some of the tasks, or on all. It points into the Results.
struct Standings {
  std::set<std::string> tasks;
  std::vector<AgentSummary> agents;
  std::vector<PairSummary> pairs;  // controls are never compared
  Lead lead;
};

Standings standings_of(const Results& results, Section section = Section::main);

// "category", "difficulty", "language" and "tag".
Strings grouping_fields();
// "unspecified" where it has none. A task is in the group of each of its tags.
Strings groups_of(const PlannedTask& task, std::string_view field);
std::map<std::string, Standings> standings_by(const Results& results, std::string_view field,
                                              Section section = Section::main);

}  // namespace proctor
