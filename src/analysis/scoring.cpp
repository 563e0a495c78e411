#include "analysis/scoring.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "analysis/measures.hpp"
#include "analysis/statistics.hpp"

namespace proctor {
namespace {

// Sums of weights are not exact, and a threshold or a tie must not turn on that.
constexpr double score_tolerance = 1e-9;

// Says whether every gate held.
bool add_terms(const Scorecard& card, const MeasuredWork& work, ScoredTrial& scored) {
  bool gates_hold = true;
  for (const ScoreTerm& term : card.terms) {
    const Measurement measured = measure(term, work);
    if (!measured.value) continue;
    const double share = *measured.value;
    scored.figures[term.name] = share;
    for (const auto& [axis, value] : measured.axes) {
      scored.figures[fmt::format("{}/{}", term.name, axis)] = value;
    }
    scored.points.earned +=
        points_for(card, term) * (term.gate && card.gates == "whole" ? 1 : share);
    scored.points.out_of += points_for(card, term);
    if (share >= term.gate.value_or(0) - score_tolerance) continue;
    gates_hold = false;
    if (!scored.zeroed_by && card.gates != "pass_only") scored.zeroed_by = term.name;
  }
  return gates_hold;
}

ScoredTrial score_trial(const Scorecard& card, const Results& results, const TrialResult& row) {
  const Trial& trial = row.trial;
  const PlannedTask& task = results.runs[row.run].plan.tasks[row.slot.task];
  ScoredTrial scored{.row = &row, .zeroed_by = forfeit_of(card.forfeit, trial)};
  const bool gates_hold = add_terms(card,
                                    {.trial = trial,
                                     .timeout_seconds = task.limits.timeout_seconds,
                                     .reviews = reviews_in(row.amendments)},
                                    scored);
  Figures& figures = scored.figures;
  figures["reliability"] = trial.outcome() == Outcome::incomplete ? 0 : 1;
  if (trial.seconds.agent_known) figures["seconds"] = trial.seconds.agent;
  if (scored.zeroed_by) scored.points.earned = 0;
  if (!scored.zeroed_by && scored.points.out_of == 0) return scored;
  const double share = scored.zeroed_by ? 0 : scored.points.earned / scored.points.out_of;
  figures["score"] = share;
  if (card.pass)
    figures["passed"] =
        !scored.zeroed_by && gates_hold && share >= *card.pass - score_tolerance ? 1 : 0;
  return scored;
}

void add_token_efficiency(std::vector<ScoredTrial>& trials) {
  const auto tokens_of = [](const ScoredTrial& scored) {
    return static_cast<double>(scored.row->trial.usage.value_or(Usage()).tokens());
  };
  std::map<std::string, double> leanest;
  for (const ScoredTrial& scored : trials) {
    const double tokens = tokens_of(scored);
    if (tokens <= 0) continue;
    double& least = leanest.try_emplace(scored.row->trial.task, tokens).first->second;
    least = std::min(least, tokens);
  }
  for (ScoredTrial& scored : trials) {
    if (tokens_of(scored) <= 0) continue;
    scored.figures["token_efficiency"] = leanest.at(scored.row->trial.task) / tokens_of(scored);
  }
}

Figures mean_figures(const std::vector<Figures>& all) {
  std::map<std::string, std::vector<double>> values;
  for (const Figures& figures : all) {
    for (const auto& [name, value] : figures) values[name].push_back(value);
  }
  Figures means;
  for (const auto& [name, list] : values) means[name] = mean(list).value_or(0);
  return means;
}

std::string why_unranked(const Entrant& entrant, bool has_every_task, const Figures& figures) {
  if (entrant.agent.control) return "control";
  if (entrant.agent.not_tested) return "not tested";
  if (entrant.section != Section::main) return std::string(name_of(entrant.section));
  if (!has_every_task) return "partial";
  return figures.contains("score") ? "" : "not measured";
}

ScoredEntrant score_entrant(const Entrant& entrant, const std::vector<ScoredTrial>& trials,
                            std::size_t task_count) {
  ScoredEntrant scored{.entrant = &entrant};
  std::map<std::string, std::vector<Figures>> by_task;
  for (const ScoredTrial& trial : trials) {
    if (trial.row->trial.agent != entrant.name) continue;
    ++scored.trials;
    Figures& figures = by_task[trial.row->trial.task].emplace_back(trial.figures);
    // No term's name has a space.
    figures["points earned"] = trial.points.earned;
    figures["points out of"] = trial.points.out_of;
  }
  std::vector<Figures> tasks;
  tasks.reserve(by_task.size());
  for (const auto& [task, figures] : by_task) tasks.push_back(mean_figures(figures));
  scored.figures = mean_figures(tasks);
  scored.points = {.earned = scored.figures["points earned"],
                   .out_of = scored.figures["points out of"]};
  std::erase_if(scored.figures,
                [](const auto& entry) { return entry.first.starts_with("points "); });
  scored.unranked = why_unranked(entrant, by_task.size() == task_count, scored.figures);
  return scored;
}

// Less is better, and what is unknown is worst.
std::vector<double> standing_of(const Scorecard& card, const ScoredEntrant& entrant) {
  std::vector<double> standing{entrant.unranked.empty() ? 0.0 : 1.0};
  for (const std::string& name : card.rank_by) {
    const auto figure = entrant.figures.find(name);
    const double sign = name == "seconds" ? 1 : -1;
    standing.push_back(figure == entrant.figures.end()
                           ? HUGE_VAL
                           : sign * std::round(figure->second / score_tolerance));
  }
  return standing;
}

void rank_entrants(const Scorecard& card, std::vector<ScoredEntrant>& entrants) {
  const auto standing = [&](const ScoredEntrant& entrant) { return standing_of(card, entrant); };
  std::ranges::stable_sort(entrants, {}, standing);
  for (std::size_t i = 0; i < entrants.size() && entrants[i].unranked.empty(); ++i) {
    const bool ties = i > 0 && standing(entrants[i]) == standing(entrants[i - 1]);
    entrants[i].rank = ties ? entrants[i - 1].rank : static_cast<int>(i) + 1;
  }
}

}  // namespace

double points_for(const Scorecard& card, const ScoreTerm& term) {
  double all = 0;
  for (const ScoreTerm& each : card.terms) all += card.weight_of(each);
  return card.out_of * card.weight_of(term) / all;
}

Scoreboard score_results(const Scorecard& card, const Results& results) {
  Scoreboard board{.card = card};
  for (const TrialResult& row : results.trials) {
    if (row.trial.counts()) board.trials.push_back(score_trial(card, results, row));
  }
  add_token_efficiency(board.trials);
  for (const Entrant& entrant : results.entrants) {
    board.entrants.push_back(score_entrant(entrant, board.trials, results.tasks.size()));
  }
  rank_entrants(card, board.entrants);
  return board;
}

}  // namespace proctor
