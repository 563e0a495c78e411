#include "analysis/metrics.hpp"

#include <algorithm>

namespace proctor {
namespace {

// The values that are known.
template <typename Function>
std::vector<double> values_of(const Rows& rows, Function value_of) {
  std::vector<double> values;
  for (const TrialResult* row : rows) {
    if (const std::optional<double> value = value_of(row->trial)) values.push_back(*value);
  }
  return values;
}

bool passed_with_help(const Trial& trial) {
  const auto holds = [](const CheckResult& check) { return check.passed || !check.required; };
  return trial.reason == Reason::intervention && !trial.checks.empty() &&
         std::ranges::all_of(trial.checks, holds) &&
         std::ranges::none_of(trial.findings, &Finding::fatal);
}

void count_outcome(const Trial& trial, Metrics& metrics) {
  const Outcome outcome = trial.outcome();
  metrics.passes.add(outcome == Outcome::pass);
  if (outcome == Outcome::pass || passed_with_help(trial)) ++metrics.succeeded;
  if (outcome == Outcome::fail) ++metrics.failed;
  if (outcome != Outcome::incomplete) return;
  ++metrics.incomplete;
  if (trial.patch && trial.patch->files_changed > 0) ++metrics.incomplete_with_patch;
  if (trial.reason == Reason::refusal) ++metrics.refusals;
}

void count_submitted_tests(const Trial& trial, Metrics& metrics) {
  const auto is_mutation = [](const CheckResult& check) { return check.kind == "mutation"; };
  if (trial.outcome() == Outcome::incomplete || std::ranges::none_of(trial.checks, is_mutation)) {
    return;
  }
  const bool valid = std::ranges::all_of(trial.checks, [&](const CheckResult& check) {
    return !is_mutation(check) || check.evidence.tests_valid.value_or(false);
  });
  metrics.valid_tests.add(valid);
  if (!valid) return;
  for (const CheckResult& check : trial.checks) {
    for (const MutantResult& mutant : check.evidence.mutants) {
      if (mutant.status != "ineligible") metrics.mutants.add(mutant.status == "killed");
    }
  }
}

// An attempt that only repeated the judging shows the cost of the one in which the agent worked.
void count_void_attempts(const TrialResult& row, CostTotal& total) {
  const Trial& last = row.trial;
  const auto add = [&](const Trial& attempt) {
    const bool stands = last.counts() && last.work_from == attempt.attempt;
    if (!attempt.work_from && !stands) total.add(attempt.cost);
  };
  std::ranges::for_each(row.earlier, add);
  if (!last.counts()) add(last);
}

Interventions interventions_of(const Rows& rows) {
  Interventions found;
  for (const TrialResult* row : rows) {
    for (const Json& intervention : row->trial.interventions) {
      ++found.all.count;
      ++found.kinds[text_member(intervention, "kind")].count;
      const Json& minutes = member(intervention, "minutes");
      if (minutes.is_number()) found.editing_minutes += minutes.get<double>();
    }
  }
  found.all.median = median(values_of(
      rows, [](const Trial& trial) { return static_cast<double>(trial.interventions.size()); }));
  for (auto& kind : found.kinds) {
    kind.second.median = median(values_of(rows, [&](const Trial& trial) {
      return static_cast<double>(std::ranges::count_if(trial.interventions, [&](const Json& one) {
        return text_member(one, "kind") == kind.first;
      }));
    }));
  }
  return found;
}

ScopeMetrics scope_of(const Rows& rows) {
  std::vector<double> files;
  std::vector<double> lines;
  std::vector<double> outside;
  for (const TrialResult* row : rows) {
    const Trial& trial = row->trial;
    if (!trial.patch || trial.patch->files_changed == 0) continue;
    files.push_back(static_cast<double>(trial.patch->files_changed));
    lines.push_back(static_cast<double>(trial.patch->lines_added + trial.patch->lines_removed));
    if (trial.scope) outside.push_back(static_cast<double>(trial.scope->lines_outside));
  }
  return {.median_files = median(files),
          .median_lines = median(lines),
          .file_recall = mean(values_of(rows, file_recall)),
          .file_precision = mean(values_of(rows, file_precision)),
          .median_lines_outside = median(outside)};
}

std::optional<Usage> total_usage(const Rows& rows) {
  Usage total;
  for (const TrialResult* row : rows) {
    const std::optional<Usage>& usage = row->trial.usage;
    if (!usage) return std::nullopt;
    total += *usage;
  }
  return rows.empty() ? std::nullopt : std::optional(total);
}

}  // namespace

TaskPasses passes_by_task(const Rows& rows) {
  TaskPasses tasks;
  for (const TrialResult* row : counted_only(rows)) tasks[row->trial.task].add(row->passed());
  return tasks;
}

void CostTotal::add(const Cost& cost) {
  ++bases[cost.basis];
  const bool is_claim = cost.basis == "unverified";
  if (!cost.usd || is_claim) ++unknown;
  if (!cost.usd) return;
  std::optional<double>& total = is_claim ? unverified : usd;
  total = total.value_or(0) + *cost.usd;
}

std::optional<Interval> Metrics::void_range() const {
  if (voided == 0) return std::nullopt;
  const double ended = passes.attempted + voided;
  return Interval{passes.passed / ended, (passes.passed + voided) / ended};
}

std::optional<double> agent_seconds(const Trial& trial) {
  return trial.seconds.agent_known ? std::optional(trial.seconds.agent) : std::nullopt;
}

std::optional<double> file_recall(const Trial& trial) {
  if (!trial.scope) return std::nullopt;
  return rate(static_cast<double>(trial.scope->reference_files_changed),
              static_cast<double>(trial.scope->reference_files));
}

std::optional<double> file_precision(const Trial& trial) {
  if (!trial.scope || !trial.patch) return std::nullopt;
  return rate(static_cast<double>(trial.scope->reference_files_changed),
              static_cast<double>(trial.patch->files_changed));
}

std::optional<std::int64_t> regressed_tests(const Trial& trial) {
  std::optional<std::int64_t> total;
  for (const CheckResult& check : trial.checks) {
    if (check.evidence.regressions) total = total.value_or(0) + *check.evidence.regressions;
  }
  return total;
}

std::int64_t recorded_defects(const TrialResult& row) {
  std::int64_t total = 0;
  for (const Amendment& amendment : row.amendments) {
    if (amendment.kind == "review") total += std::ssize(member(amendment.details, "defects"));
  }
  return total;
}

Metrics measure(const Rows& rows) {
  const Rows counting = counted_only(rows);
  Metrics metrics{.voided = static_cast<int>(rows.size() - counting.size()),
                  .interventions = interventions_of(counting),
                  .scope = scope_of(counting),
                  .median_seconds = median(values_of(counting, agent_seconds)),
                  .usage = total_usage(counting)};
  for (const TrialResult* row : rows) count_void_attempts(*row, metrics.void_cost);
  for (const TrialResult* row : counting) {
    const Trial& trial = row->trial;
    count_outcome(trial, metrics);
    count_submitted_tests(trial, metrics);
    if (const auto tests = regressed_tests(trial)) {
      metrics.regressed_tests = metrics.regressed_tests.value_or(0) + *tests;
    }
    metrics.defects += recorded_defects(*row);
    if (const auto seconds = agent_seconds(trial)) {
      metrics.agent_seconds = metrics.agent_seconds.value_or(0) + *seconds;
    }
    metrics.setup_seconds += trial.seconds.setup;
    metrics.grading_seconds += trial.seconds.grading;
    metrics.cost.add(trial.cost);
    if (trial.judging) metrics.judging_cost.add(trial.judging->cost);
  }
  return metrics;
}

Robustness robustness_of(const Rows& rows, int replicates) {
  const TaskPasses tasks = passes_by_task(rows);
  Robustness found{.tasks = std::vector<int>(static_cast<std::size_t>(replicates) + 1)};
  std::vector<double> rates;
  int trials = 0;
  for (const auto& [task, passes] : tasks) {
    ++found.tasks.at(static_cast<std::size_t>(passes.passed));
    rates.push_back(passes.pass_rate().value_or(0));
    trials += passes.attempted;
  }
  found.mean_rate = mean(rates);
  found.interval = clustered_interval(rates, trials);
  for (int k = 1; k <= replicates; ++k) {
    std::vector<double> any;
    std::vector<double> all;
    for (const auto& [task, passes] : tasks) {
      if (passes.attempted < k) continue;
      any.push_back(pass_at_k(passes.attempted, passes.passed, k));
      all.push_back(pass_all_k(passes.attempted, passes.passed, k));
    }
    found.pass_at_k.push_back(mean(any));
    found.pass_all_k.push_back(mean(all));
  }
  return found;
}

}  // namespace proctor
