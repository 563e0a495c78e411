#include "analysis/comparison.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/glob.hpp"

namespace proctor {
namespace {

using Entrants = std::vector<const Entrant*>;

Strings names_of(const Entrants& entrants) {
  Strings names;
  for (const Entrant* entrant : entrants) names.push_back(entrant->name);
  return names;
}

// The one named; or else all, leaving out the controls if there is anything else.
Result<Entrants> candidates_in(const Results& results, const std::string& name) {
  Entrants all;
  for (const Entrant& entrant : results.entrants) {
    if (entrant.name == name) return Entrants{&entrant};
    all.push_back(&entrant);
  }
  if (!name.empty()) {
    return bad_input({.file = results.runs.at(0).path},
                     fmt::format("this run has no agent \"{}\"", name),
                     suggest(name, names_of(all)));
  }
  const auto is_control = [](const Entrant* entrant) { return entrant->agent.control; };
  if (!std::ranges::all_of(all, is_control)) std::erase_if(all, is_control);
  return all;
}

Result<> pair_agents(const Results& before, const Results& after, const ComparisonRequest& request,
                     Comparison& comparison) {
  const Entrants olds = TRY(candidates_in(before, request.before));
  Entrants news = TRY(candidates_in(after, request.after));
  const bool only_ones = olds.size() == 1 && news.size() == 1;
  const bool chosen = !request.before.empty() || !request.after.empty();
  const std::string choices = fmt::format("choose with --before ({}) and --after ({})",
                                          join(names_of(olds), ", "), join(names_of(news), ", "));
  for (const Entrant* old : olds) {
    const auto same = std::ranges::find_if(
        news, [&](const Entrant* entrant) { return only_ones || entrant->name == old->name; });
    if (same != news.end()) {
      comparison.agents.push_back({.before = old, .after = *same});
      news.erase(same);
    } else if (!chosen && !old->agent.not_tested) {
      comparison.unpaired_before.push_back(old->name);
    }
  }
  if (!chosen) comparison.unpaired_after = names_of(news);
  if (comparison.agents.empty()) return bad_input({}, "the runs have no agent in common", choices);
  return {};
}

Metrics measure_on(Rows rows, const TaskPasses& one, const TaskPasses& other) {
  std::erase_if(rows, [&](const TrialResult* row) {
    return !one.contains(row->trial.task) || !other.contains(row->trial.task);
  });
  return measure(rows);
}

void compare_agent(const Rows& before, const Rows& after, const std::vector<PlannedTask>& tasks,
                   AgentComparison& agent) {
  const TaskPasses olds = passes_by_task(before);
  const TaskPasses news = passes_by_task(after);
  agent.overall = paired_difference(news, olds);
  agent.metrics_before = measure_on(before, olds, news);
  agent.metrics_after = measure_on(after, olds, news);
  std::map<std::string, TaskPasses> categories;
  for (const PlannedTask& task : tasks) {
    TaskChange change{.task = task.id, .category = task.category, .must_pass = task.must_pass};
    if (olds.contains(task.id)) change.before = olds.at(task.id);
    if (news.contains(task.id)) change.after = news.at(task.id);
    if (change.difference()) categories[task.category][task.id] = change.after;
    agent.tasks.push_back(std::move(change));
  }
  for (const auto& [name, passes] : categories) {
    agent.categories[name] = paired_difference(passes, olds);
  }
}

std::string some_of(const Strings& names) { return abridge(join(names, ", "), 300); }

int planned_on(const Entrant& entrant, const std::string& task) {
  return entrant.planned.contains(task) ? entrant.planned.at(task) : 0;
}

void object_to_missing(const AgentComparison& agent, std::vector<Objection>& objections) {
  Strings before;
  Strings after;
  for (const TaskChange& change : agent.tasks) {
    const int planned_before = planned_on(*agent.before, change.task);
    const int planned_after = planned_on(*agent.after, change.task);
    if (change.before.attempted < planned_before) before.push_back(change.task);
    if (change.after.attempted < std::max(planned_after, std::min(planned_before, 1))) {
      after.push_back(change.task);
    }
  }
  const auto object = [&](const Entrant& entrant, const char* run, const Strings& tasks) {
    if (tasks.empty()) return;
    objections.push_back({.kind = "missing",
                          .text = fmt::format("{} lacks counted trials in the {} run, on {}",
                                              entrant.name, run, some_of(tasks))});
  };
  object(*agent.before, "first", before);
  object(*agent.after, "second", after);
  if (agent.overall.tasks == 0 && before.empty() && after.empty() &&
      !(agent.before->agent.not_tested && agent.after->agent.not_tested)) {
    objections.push_back(
        {.kind = "missing", .text = agent.after->name + " has no task in both runs"});
  }
}

void object_to_losses(const AgentComparison& agent, double alpha,
                      std::vector<Objection>& objections) {
  const std::string& name = agent.after->name;
  if (agent.regression_p < alpha) {
    objections.push_back(
        {.kind = "regression",
         .text = fmt::format("{} fell by {:.1f} points, beyond chance (one-sided p = {:.2g})", name,
                             agent.overall.difference.value_or(0) * -100, agent.regression_p)});
  }
  for (const TaskChange& change : agent.tasks) {
    if (!change.must_pass || change.difference().value_or(0) >= 0) continue;
    objections.push_back(
        {.kind = "must_pass",
         .text = fmt::format("{} lost {}, which must pass: from {} of {} to {} of {}", name,
                             change.task, change.before.passed, change.before.attempted,
                             change.after.passed, change.after.attempted)});
  }
}

void judge_gate(const ComparisonRequest& request, Comparison& comparison) {
  std::vector<Objection>& objections = comparison.objections;
  std::vector<double> p_values;
  p_values.reserve(comparison.agents.size());
  for (const AgentComparison& agent : comparison.agents) p_values.push_back(agent.overall.p.lower);
  p_values = holm_adjusted(p_values);
  for (std::size_t i = 0; i < p_values.size(); ++i) {
    AgentComparison& agent = comparison.agents[i];
    agent.regression_p = p_values[i];
    object_to_losses(agent, request.alpha, objections);
    object_to_missing(agent, objections);
  }
  while (std::ldexp(static_cast<double>(p_values.size()), -comparison.least_losses) >=
         request.alpha) {
    ++comparison.least_losses;
  }
  for (const std::string& name : comparison.unpaired_before) {
    objections.push_back({.kind = "missing", .text = name + " is not in the second run"});
  }
  if (comparison.changed_tasks.empty() || request.allow_changed_tasks) return;
  Strings changed;
  for (const Mismatch& mismatch : comparison.changed_tasks) changed.push_back(mismatch.task);
  objections.push_back(
      {.kind = "changed_tasks",
       .text = fmt::format("tasks differ between the runs: {}. Run the baseline again, or give "
                           "--allow-changed-tasks",
                           some_of(changed))});
}

// One shard may be gated by itself.
void object_to_missing_shards(const Results& results, const char* run, Comparison& comparison) {
  if (results.runs.size() == 1) return;
  for (const std::string& missing : results.missing_shards) {
    comparison.objections.push_back(
        {.kind = "missing", .text = fmt::format("in the {} run, {}", run, missing)});
  }
}

ComparedRun compared_run(const Results& results) {
  const SourceRun& source = results.runs.at(0);
  ComparedRun run{.plan_digest = source.digest, .created = source.plan.created};
  for (const TrialResult& row : results.trials) run.strikes += row.strikes.size();
  return run;
}

// Those of both runs.
Result<std::vector<PlannedTask>> tasks_to_compare(const Results& before, const Results& after,
                                                  const Strings& must_pass,
                                                  std::vector<Mismatch>& changed) {
  std::vector<PlannedTask> tasks = before.tasks;
  for (const PlannedTask& task : after.tasks) {
    const auto old = std::ranges::find(tasks, task.id, &PlannedTask::id);
    if (old == tasks.end()) {
      tasks.push_back(task);
      continue;
    }
    old->must_pass |= task.must_pass;
    Strings in = differences_between(*old, task);
    if (!in.empty()) changed.push_back({.task = task.id, .in = std::move(in)});
  }
  for (const std::string& glob : must_pass) {
    Strings others;
    for (PlannedTask& task : tasks) {
      if (task.id == glob || glob_matches(glob, task.id)) {
        task.must_pass = true;
      } else {
        others.push_back(task.id);
      }
    }
    if (others.size() == tasks.size()) {
      return bad_input({}, fmt::format("--must-pass \"{}\" matches no task", glob),
                       suggest(glob, others));
    }
  }
  return tasks;
}

}  // namespace

std::optional<double> TaskChange::difference() const {
  const std::optional<double> old = before.pass_rate();
  const std::optional<double> now = after.pass_rate();
  if (!old || !now) return std::nullopt;
  return *now - *old;
}

Result<Comparison> compare_results(const Results& before, const Results& after,
                                   const ComparisonRequest& request) {
  if (const bool is_level = request.alpha > 0 && request.alpha < 0.5; !is_level) {
    return bad_input({}, fmt::format("--alpha cannot be {}", request.alpha),
                     "give a chance of a false alarm between 0 and 0.5, such as 0.05");
  }
  Comparison comparison{
      .before = compared_run(before), .after = compared_run(after), .alpha = request.alpha};
  const std::vector<PlannedTask> tasks =
      TRY(tasks_to_compare(before, after, request.must_pass, comparison.changed_tasks));
  TRY(pair_agents(before, after, request, comparison));
  for (AgentComparison& agent : comparison.agents) {
    compare_agent(rows_of(before, *agent.before), rows_of(after, *agent.after), tasks, agent);
  }
  object_to_missing_shards(before, "first", comparison);
  object_to_missing_shards(after, "second", comparison);
  judge_gate(request, comparison);
  return comparison;
}

}  // namespace proctor
