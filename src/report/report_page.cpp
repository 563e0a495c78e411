#include "report/report_page.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analysis/trends.hpp"
#include "report/disclosures.hpp"
#include "report/figures.hpp"
#include "report/statements.hpp"
#include "report/verdict_text.hpp"

namespace proctor {
namespace {

constexpr std::size_t most_tasks_in_grid = 40;

using Groups = std::map<std::string, Standings>;

PageSection heading(const Results& results) {
  PageSection section{.title = title_of_tasks(results.tasks)};
  for (const SourceRun& run : results.runs) {
    const Plan& plan = run.plan;
    std::string line =
        fmt::format("Plan {}, locked on {} by {} with proctor {}", run.digest.substr(0, 12),
                    plan.created.substr(0, 10), plan.operator_name, plan.proctor_version);
    if (const std::string date = text_member(plan.prices, "as_of"); !date.empty()) {
      line += ", at prices of " + date;
    }
    for (const PlannedJudge& judge : plan.judges) line += ", judged by " + judge.model;
    section.lines.push_back(std::move(line));
  }
  return section;
}

Strings main_row(const AgentSummary& agent, std::size_t position, const Groups& groups) {
  const Metrics& first = agent.first;
  const bool is_control = agent.status == "control";
  Strings row{agent.entrant->name, figure::fraction(first.passes),
              figure::range(first.passes.interval())};
  for (const auto& [name, group] : groups) {
    row.push_back(figure::percent(group.agents.at(position).first.passes.pass_rate()));
  }
  row.push_back(is_control ? figure::none : figure::duration(first.median_seconds));
  row.push_back(first.usage ? std::to_string(first.usage->tokens()) : figure::none);
  row.push_back(is_control ? figure::none : figure::cost(first.cost));
  row.push_back(replace_all(agent.status, "not_tested", "Not tested") +
                (agent.entrant->agent.unverified ? ", unverified" : ""));
  return row;
}

std::vector<Strings> main_table(const Standings& standings, const Groups& groups) {
  std::vector<Strings> rows{{"Agent", "Passed", "95% interval"}};
  for (const auto& [name, group] : groups) rows[0].push_back(name);
  rows[0].insert(rows[0].end(), {"Median time", "Tokens", "Cost", "Status"});
  for (const AgentSummary& agent : standings.agents) {
    rows.push_back(main_row(agent, rows.size() - 1, groups));
  }
  return rows;
}

PageSection leaders(const Results& results, const Standings& standings, const Groups& groups) {
  if (standings.pairs.empty()) return {};
  PageSection section{.title = "Leader", .lines = {leader_statement(results, standings, "")}};
  for (const auto& [name, group] : groups) {
    if (group.tasks == standings.tasks) continue;
    section.lines.push_back(leader_statement(results, group, name));
  }
  return section;
}

PageSection versions(const Results& results) {
  PageSection section{.title = "Versions",
                      .table = {{"Agent", "Client", "Model", "Dates", "Provenance"}}};
  const auto listed = [](const Strings& all) {
    return all.empty() ? figure::none : join(all, ", ");
  };
  for (const Entrant& entrant : results.entrants) {
    if (entrant.agent.control) continue;
    const Identity identity = identity_of(results, entrant);
    std::string model = entrant.agent.model.value_or(figure::none);
    if (!identity.served_models.empty() && identity.served_models != Strings{model}) {
      model += ", served as " + listed(identity.served_models);
    }
    std::string dates = identity.first_date.value_or(figure::none);
    if (identity.last_date != identity.first_date)
      dates += " to " + identity.last_date.value_or("");
    section.table.push_back(
        {entrant.name, listed(identity.versions), model, dates, listed(identity.provenances)});
  }
  return section;
}

PageSection robustness_section(const Standings& standings) {
  PageSection section{.title = "Robustness, over all replicates",
                      .table = {{"Agent", "k", "Tasks passed 0, 1, … k times", "pass@k", "pass^k",
                                 "Mean rate", "95% interval"}}};
  for (const AgentSummary& agent : standings.agents) {
    const Robustness& found = agent.robustness;
    if (found.pass_at_k.size() < 2 || !found.mean_rate) continue;
    section.table.push_back({agent.entrant->name, std::to_string(found.pass_at_k.size()),
                             fmt::to_string(fmt::join(found.tasks, ", ")),
                             figure::percent(found.pass_at_k.back()),
                             figure::percent(found.pass_all_k.back()),
                             figure::percent(found.mean_rate), figure::range(found.interval)});
  }
  return section;
}

PageSection pairs_section(const Standings& standings) {
  PageSection section{.title = "Paired differences, in points, with Holm-adjusted p",
                      .table = {{"A", "B", "Tasks", "Replicate 1", "McNemar p", "All replicates",
                                 "95% interval", "Sign-flip p"}}};
  for (const PairSummary& pair : standings.pairs) {
    section.table.push_back(
        {pair.a, pair.b, std::to_string(pair.first.tasks), figure::points(pair.first.difference),
         figure::p_value(pair.p_adjusted), figure::points(pair.all.difference),
         figure::points_range(pair.all.interval), figure::p_value(pair.all_p_adjusted)});
  }
  return section;
}

PageSection attended_section(const Results& results) {
  PageSection section{
      .title = "Attended trials, which are not ranked",
      .table = {{"Agent", "Succeeded", "Success rate", "Unaided", "Median interventions",
                 "Minutes of editing", "Median time", "Cost"}}};
  for (const AgentSummary& agent : standings_of(results, Section::attended).agents) {
    const Metrics& all = agent.all;
    const Passes success{.attempted = all.passes.attempted, .passed = all.succeeded};
    section.table.push_back({agent.entrant->name, figure::fraction(success),
                             figure::percent(success.pass_rate()), figure::fraction(all.passes),
                             figure::number(all.interventions.all.median),
                             figure::number(all.interventions.editing_minutes),
                             figure::duration(all.median_seconds), figure::cost(all.cost)});
  }
  return section;
}

PageSection trend_section(const Results& results) {
  PageSection section{.title = "Trend, over each run's replicates",
                      .table = {{"Agent", "Date", "Plan", "Client", "Model", "Tasks", "Mean rate",
                                 "95% interval", "Median time", "Cost per trial"}}};
  for (const auto& [name, points] : trends_of(results)) {
    for (const TrendPoint& point : points) {
      const PlannedAgent& agent = point.entrant->agent;
      const Metrics& metrics = point.metrics;
      section.table.push_back(
          {name, point.run->plan.created.substr(0, 10), point.run->digest.substr(0, 12),
           agent.version.value_or(figure::none), agent.model.value_or(figure::none),
           std::to_string(point.tasks), figure::percent(point.robustness.mean_rate),
           figure::range(point.robustness.interval), figure::duration(metrics.median_seconds),
           figure::cost_per(metrics.cost, metrics.passes.attempted)});
    }
  }
  return section;
}

std::string grid_cell(const Entrant& entrant, const std::string& task, const Rows& rows) {
  if (!entrant.planned.contains(task)) return figure::none;
  Strings outcomes(static_cast<std::size_t>(entrant.planned.at(task)), figure::none);
  for (const TrialResult* row : rows) {
    outcomes.at(static_cast<std::size_t>(row->trial.replicate) - 1) =
        outcomes.size() == 1 ? outcome_text(row->trial)
                             : std::string(name_of(row->trial.outcome()));
  }
  return join(outcomes, " ");
}

PageSection grid(const Results& results) {
  std::map<std::pair<std::string, std::string>, Rows> cells;
  std::map<std::string, std::string> strengths;
  for (const TrialResult& row : results.trials) {
    cells[{row.trial.task, row.trial.agent}].push_back(&row);
    if (row.trial.strength) strengths[row.trial.task] = name_of(*row.trial.strength);
  }
  PageSection section{.title = "Tasks", .table = {{"Task", "Strength"}}};
  for (const Entrant& entrant : results.entrants) section.table[0].push_back(entrant.name);
  for (const PlannedTask& task : results.tasks) {
    Strings row{task.id, strengths.try_emplace(task.id, figure::none).first->second};
    for (const Entrant& entrant : results.entrants) {
      row.push_back(grid_cell(entrant, task.id, cells[{task.id, entrant.name}]));
    }
    section.table.push_back(std::move(row));
  }
  return section;
}

}  // namespace

Page report_page(const Results& results, const ReportStyle& style) {
  const std::string field = style.by.empty() ? "category" : style.by;
  const Standings standings = standings_of(results);
  const Groups groups = standings_by(results, field);
  Page page{heading(results),
            {.table = main_table(standings, groups)},
            leaders(results, standings, groups),
            versions(results),
            robustness_section(standings),
            pairs_section(standings),
            {.title = "Vendor-submitted results, which are not ranked until an operator reproduces "
                      "them",
             .table = main_table(standings_of(results, Section::vendor),
                                 standings_by(results, field, Section::vendor))},
            attended_section(results),
            trend_section(results)};
  if (style.full) std::ranges::move(detail_sections(results, standings), std::back_inserter(page));
  if (style.full || results.tasks.size() <= most_tasks_in_grid) page.push_back(grid(results));
  page.push_back({.title = "Disclosures"});
  for (const Disclosure& disclosure : disclosures_of(results, standings)) {
    page.back().lines.push_back(disclosure.text);
  }
  if (std::ranges::any_of(results.entrants, &Entrant::ranked) || style.full) {
    page.push_back({.title = "Limits", .lines = limits_of(results, standings)});
  }
  return page;
}

}  // namespace proctor
