#include "analysis/trends.hpp"

namespace proctor {
namespace {

// "codex@0.177.3:gpt-5.5" becomes "codex:gpt-5.5".
std::string without_version(std::string name) {
  const std::size_t at = name.find('@');
  if (at != 0 && at < name.find(':')) name.erase(at, name.find(':') - at);
  return name;
}

}  // namespace

std::map<std::string, std::vector<TrendPoint>> trends_of(const Results& results) {
  std::map<std::string, std::vector<TrendPoint>> trends;
  for (std::size_t run = 0; run < results.runs.size(); ++run) {
    for (const Entrant& entrant : results.entrants) {
      if (!entrant.ranked()) continue;
      Rows rows = rows_of(results, entrant);
      std::erase_if(rows,
                    [&](const TrialResult* row) { return results.runs[row->run].whole != run; });
      if (rows.empty()) continue;
      trends[without_version(entrant.agent.name)].push_back(
          {.entrant = &entrant,
           .run = &results.runs[run],
           .tasks = static_cast<int>(passes_by_task(rows).size()),
           .metrics = measure(rows),
           .robustness = robustness_of(rows, entrant.replicates())});
    }
  }
  std::erase_if(trends, [](const auto& trend) { return trend.second.size() < 2; });
  return trends;
}

}  // namespace proctor
