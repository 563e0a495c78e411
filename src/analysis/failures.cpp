#include "analysis/failures.hpp"

#include <algorithm>
#include <set>

#include "analysis/commands.hpp"

namespace proctor {
namespace {

Strings causes_in(const CheckResult& check) {
  if (check.kind == "cases" || check.kind == "command") return {"tests"};
  Strings axes;
  if (const std::optional<Judgement>& judgement = check.evidence.judgement) {
    for (const JudgedAxis& axis : judgement->axes) {
      if (!axis.passed) axes.push_back("rubric:" + axis.name);
    }
  }
  return axes.empty() ? Strings{check.kind} : axes;
}

CommandUse use_of(const std::string& name, const Rows& rows) {
  CommandUse use;
  std::vector<double> when_passed;
  std::vector<double> when_not;
  for (const TrialResult* row : rows) {
    if (!row->commands) continue;
    const auto found = row->commands->find(name);
    const int count = found == row->commands->end() ? 0 : found->second;
    use.commands += count;
    (count > 0 ? use.with : use.without).add(row->passed());
    (row->passed() ? when_passed : when_not).push_back(count);
  }
  use.mean_when_passed = mean(when_passed);
  use.mean_when_not = mean(when_not);
  return use;
}

void count_failure(const Trial& trial, Failures& failures) {
  if (!trial.reason) return;
  ++failures.not_passed;
  ++failures.reasons[std::string(name_of(*trial.reason))];
  for (const std::string& cause : causes_of(trial)) ++failures.causes[cause];
  std::set<std::string> rules;
  for (const Finding& finding : trial.findings) {
    if (finding.fatal && rules.insert(finding.rule).second)
      ++failures.integrity_rules[finding.rule];
  }
}

}  // namespace

Strings causes_of(const Trial& trial) {
  if (!trial.reason || !trial.counts()) return {};
  std::set<std::string> causes;
  if (trial.reason != Reason::checks) causes.emplace(name_of(*trial.reason));
  for (const CheckResult& check : trial.checks) {
    if (trial.outcome() != Outcome::fail || !check.required || !check.decided || check.passed) {
      continue;
    }
    const Strings found = causes_in(check);
    causes.insert(found.begin(), found.end());
  }
  return {causes.begin(), causes.end()};
}

Failures failures_of(const Rows& rows) {
  const Rows counting = counted_only(rows);
  Failures failures;
  std::vector<double> when_passed;
  std::vector<double> when_not;
  for (const TrialResult* row : counting) {
    count_failure(row->trial, failures);
    if (row->commands) ++failures.trajectories;
    if (const auto recall = file_recall(row->trial)) {
      (row->passed() ? when_passed : when_not).push_back(*recall);
    }
  }
  failures.recall_when_passed = mean(when_passed);
  failures.recall_when_not = mean(when_not);
  if (failures.trajectories == 0) return failures;
  for (const std::string& name : command_classes())
    failures.commands[name] = use_of(name, counting);
  return failures;
}

Extremes extremes_of(const Results& results) {
  std::vector<TaskPasses> agents;
  for (const Entrant& entrant : results.entrants) {
    if (entrant.ranked()) agents.push_back(passes_by_task(rows_of(results, entrant)));
  }
  Extremes extremes;
  for (const PlannedTask& task : results.tasks) {
    const auto all_at = [&](double wanted) {
      return !agents.empty() && std::ranges::all_of(agents, [&](const TaskPasses& tasks) {
        return tasks.contains(task.id) && tasks.at(task.id).pass_rate() == wanted;
      });
    };
    if (all_at(1)) extremes.all_pass.push_back(task.id);
    if (all_at(0)) extremes.none_pass.push_back(task.id);
  }
  return extremes;
}

}  // namespace proctor
