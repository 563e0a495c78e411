#include "report/comparison_report.hpp"

#include <fmt/format.h>

#include "report/figures.hpp"
#include "report/metrics_json.hpp"

namespace proctor {
namespace {

std::string title_of(const Entrant& entrant) {
  Strings marks;
  for (const auto& mark : {entrant.agent.version, entrant.agent.model}) {
    if (mark && !entrant.name.contains(*mark)) marks.push_back(*mark);
  }
  if (entrant.section != Section::main) marks.emplace_back(name_of(entrant.section));
  return marks.empty() ? entrant.name : fmt::format("{} ({})", entrant.name, join(marks, ", "));
}

std::string plan_line(const char* which, const ComparedRun& run) {
  return fmt::format("{}: plan {}, locked on {}{}", which, run.plan_digest.substr(0, 12),
                     run.created.substr(0, 10),
                     run.strikes > 0 ? ", with " + counted(run.strikes, "struck attempt") : "");
}

Json compared_run_json(const ComparedRun& run) {
  return {{"plan_digest", run.plan_digest}, {"created", run.created}, {"strikes", run.strikes}};
}

Strings difference_row(const std::string& name, const PairedDifference& paired) {
  return {name,
          std::to_string(paired.tasks),
          figure::percent(paired.second_rate),
          figure::percent(paired.first_rate),
          figure::points(paired.difference),
          figure::points_range(paired.interval),
          figure::p_value(paired.p.two_sided)};
}

PageSection differences_section(const AgentComparison& agent) {
  PageSection section{
      .title = fmt::format("From {} to {}", title_of(*agent.before), title_of(*agent.after)),
      .table = {{"Category", "Tasks", "Before", "After", "Points", "95% interval", "Sign-flip p"},
                difference_row("All", agent.overall)}};
  if (agent.categories.size() < 2) return section;
  for (const auto& [name, paired] : agent.categories) {
    section.table.push_back(difference_row(name, paired));
  }
  return section;
}

PageSection spending_section(const AgentComparison& agent) {
  PageSection section{
      .table = {{"Run", "Trials", "Median time", "Cost", "Cost per trial", "Cost per pass"}}};
  for (const auto& [name, metrics] :
       {std::pair("Before", &agent.metrics_before), std::pair("After", &agent.metrics_after)}) {
    section.table.push_back({name, std::to_string(metrics->passes.attempted),
                             figure::duration(metrics->median_seconds), figure::cost(metrics->cost),
                             figure::cost_per(metrics->cost, metrics->passes.attempted),
                             figure::cost_per(metrics->cost, metrics->passes.passed)});
  }
  return section;
}

PageSection flips_section(const AgentComparison& agent) {
  PageSection section{.table = {{"Task", "Category", "Before", "After", "Change"}}};
  for (const TaskChange& change : agent.tasks) {
    const double difference = change.difference().value_or(0);
    if (difference == 0) continue;
    section.table.push_back({change.task, change.category, figure::fraction(change.before),
                             figure::fraction(change.after),
                             fmt::format("{}{}", difference < 0 ? "worse" : "better",
                                         change.must_pass ? ", must pass" : "")});
  }
  if (section.empty()) section.lines = {"No task's pass rate changed."};
  return section;
}

PageSection disclosures_section(const Comparison& comparison) {
  PageSection section{.title = "Disclosures"};
  for (const Mismatch& task : comparison.changed_tasks) {
    section.lines.push_back(
        fmt::format("{} differs between the runs, in its {}.", task.task, join(task.in, " and ")));
  }
  for (const std::string& name : comparison.unpaired_after) {
    section.lines.push_back(name + " is not in the first run.");
  }
  for (const AgentComparison& agent : comparison.agents) {
    if (agent.overall.tasks >= comparison.least_losses) continue;
    section.lines.push_back(fmt::format(
        "No regression of {} could be beyond chance: that takes {} tasks, and it has {} in both "
        "runs.",
        agent.after->name, comparison.least_losses, agent.overall.tasks));
  }
  return section;
}

Json agent_comparison_json(const AgentComparison& agent) {
  const auto side = [](const Entrant& entrant, const Metrics& metrics, std::optional<double> mean) {
    Json json = metrics;
    json.update({{"agent", entrant.name},
                 {"agent_version", entrant.agent.version},
                 {"model", entrant.agent.model},
                 {"mean_rate", mean}});
    return json;
  };
  Json json = agent.overall;
  json.update({{"before", side(*agent.before, agent.metrics_before, agent.overall.second_rate)},
               {"after", side(*agent.after, agent.metrics_after, agent.overall.first_rate)},
               {"regression_p", agent.regression_p},
               {"categories", agent.categories},
               {"by_task", Json::array()},
               {"worse", Json::array()},
               {"better", Json::array()}});
  for (const TaskChange& change : agent.tasks) {
    json["by_task"].push_back({{"task", change.task},
                               {"category", change.category},
                               {"must_pass", change.must_pass},
                               {"before", change.before},
                               {"after", change.after},
                               {"difference", change.difference()}});
    const double difference = change.difference().value_or(0);
    if (difference != 0) json[difference < 0 ? "worse" : "better"].push_back(change.task);
  }
  return json;
}

}  // namespace

Page comparison_page(const Comparison& comparison, bool gate) {
  Page page{
      {.title = "Two runs compared, over all replicates",
       .lines = {plan_line("Before", comparison.before), plan_line("After", comparison.after)}}};
  for (const AgentComparison& agent : comparison.agents) {
    page.insert(page.end(),
                {differences_section(agent), spending_section(agent), flips_section(agent)});
  }
  page.push_back(disclosures_section(comparison));
  if (gate)
    page.push_back({.title = comparison.objections.empty() ? "Gate passed" : "Gate failed"});
  for (const Objection& objection : comparison.objections) {
    if (gate || objection.kind == "missing") page.back().lines.push_back(objection.text + ".");
  }
  if (gate && comparison.objections.empty()) {
    page.back().lines = {
        "No regression is beyond chance, no task that must pass was lost, and no "
        "trial is missing."};
  }
  return page;
}

Json comparison_json(const Comparison& comparison) {
  Json agents = Json::array();
  for (const AgentComparison& agent : comparison.agents) {
    agents.push_back(agent_comparison_json(agent));
  }
  Json objections = Json::array();
  for (const Objection& objection : comparison.objections) {
    objections.push_back({{"kind", objection.kind}, {"text", objection.text}});
  }
  return {{"format", record_format},
          {"before", compared_run_json(comparison.before)},
          {"after", compared_run_json(comparison.after)},
          {"agents", agents},
          {"changed_tasks", comparison.changed_tasks},
          {"only_before", comparison.unpaired_before},
          {"only_after", comparison.unpaired_after},
          {"gate",
           {{"passed", comparison.objections.empty()},
            {"alpha", comparison.alpha},
            {"least_losses", comparison.least_losses},
            {"objections", objections}}}};
}

}  // namespace proctor
