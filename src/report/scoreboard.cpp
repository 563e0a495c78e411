#include "report/scoreboard.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

namespace proctor {
namespace {

std::optional<double> figure_of(const Figures& figures, const std::string& name) {
  const auto found = figures.find(name);
  return found == figures.end() ? std::nullopt : std::optional(found->second);
}

Json scores_json(const Scorecard& card, const Points& points, const Figures& figures) {
  const std::optional<double> share = figure_of(figures, "score");
  Json json{
      {"score", share ? Json(points.earned) : Json()}, {"out_of", points.out_of}, {"share", share}};
  for (const char* name : {"passed", "reliability", "token_efficiency", "seconds"}) {
    json[name] = figure_of(figures, name);
  }
  for (const ScoreTerm& term : card.terms) {
    const std::optional<double> value = figure_of(figures, term.name);
    Json axes = Json::object();
    for (const auto& [name, figure] : figures) {
      if (name.starts_with(term.name + "/")) axes[name.substr(term.name.size() + 1)] = figure;
    }
    json["terms"][term.name] = {{"value", value},
                                {"points", value ? Json(*value * points_for(card, term)) : Json()},
                                {"axes", axes}};
  }
  return json;
}

// Lays out the figures that agents' and trials' rows share.
class ScoreColumns {
 public:
  explicit ScoreColumns(const Scoreboard& board) : card_(board.card) {
    std::set<std::string> known;
    for (const ScoredTrial& trial : board.trials) {
      for (const auto& [name, value] : trial.figures) known.insert(name);
    }
    if (card_.pass) names_.emplace_back("passed");
    for (const ScoreTerm& term : card_.terms) {
      names_.push_back(term.name);
      std::ranges::copy_if(known, std::back_inserter(names_),
                           [&](const auto& name) { return name.starts_with(term.name + "/"); });
    }
    names_.insert(names_.end(), card_.beside.begin(), card_.beside.end());
  }

  void add_header(Strings& row) const {
    row.emplace_back("Score");
    for (const std::string& name : names_) {
      const ScoreTerm* term = term_in_points(name);
      row.push_back(term != nullptr ? fmt::format("{} /{:.4g}", name, points_for(card_, *term))
                                    : name);
    }
  }

  void add_cells(const Points& points, const Figures& figures, Strings& row) const {
    const bool is_whole = std::abs(points.out_of - card_.out_of) < 1e-9 || points.out_of == 0;
    const std::string total =
        amount(points.earned) + (is_whole ? "" : " of " + amount(points.out_of));
    row.push_back(figures.contains("score") ? total : "missing");
    for (const std::string& name : names_) {
      const std::optional<double> value = figure_of(figures, name);
      const ScoreTerm* term = term_in_points(name);
      if (!value) {
        row.emplace_back("missing");
      } else {
        row.push_back(term != nullptr ? amount(*value * points_for(card_, *term))
                                      : rounded(*value, 2));
      }
    }
  }

 private:
  // Halves go up, as readers expect, whatever the last bit of a sum.
  static std::string rounded(double value, int places) {
    return fmt::format("{:.{}f}", value + 1e-9, places);
  }
  [[nodiscard]] std::string amount(double points) const {
    return rounded(points, card_.out_of < 10 ? 2 : 1);
  }
  // Null if the figure is shown as a share.
  [[nodiscard]] const ScoreTerm* term_in_points(const std::string& name) const {
    const auto term = std::ranges::find(card_.terms, name, &ScoreTerm::name);
    const bool is_shown =
        card_.out_of != 1 && term != card_.terms.end() && card_.weight_of(*term) > 0;
    return is_shown ? &*term : nullptr;
  }

  const Scorecard& card_;
  Strings names_;
};

std::string rule_for_gates(const Scorecard& card) {
  if (card.gates == "pass_only")
    return "A trial that fails a gate keeps its score, and does not pass.";
  if (card.gates == "whole")
    return "A failed gate gives 0. A gate that holds earns all its weight.";
  return fmt::format("A failed gate gives 0. A gate's weight is {} the mean.",
                     card.gates == "counted" ? "counted in" : "left out of");
}

Strings rules_of(const Scoreboard& board) {
  const Scorecard& card = board.card;
  Strings weights;
  Strings lines;
  if (!card.description.empty()) lines.push_back(card.description + ".");
  for (const ScoreTerm& term : card.terms) {
    weights.push_back(fmt::format("{} {}{}", term.name, term.weight,
                                  term.gate ? fmt::format(" (a gate at {})", *term.gate) : ""));
  }
  lines.push_back(fmt::format("Weights: {}.", join(weights, ", ")));
  if (std::ranges::any_of(card.terms, [](const ScoreTerm& term) { return !!term.gate; })) {
    lines.push_back(rule_for_gates(card));
  }
  if (card.pass)
    lines.push_back(fmt::format("A trial passes at {} of what it could score.", *card.pass));
  lines.push_back(fmt::format("Ranked by {}, over every counted trial. Equals share a rank.",
                              join(card.rank_by, ", then ")));
  const auto has_term = [&](const char* measure) {
    return std::ranges::count(card.terms, measure, &ScoreTerm::measure) > 0;
  };
  if (has_term("judged") || has_term("must_haves")) {
    lines.emplace_back("Rubric terms are model-judged, unless a reviewer scored them.");
  }
  lines.emplace_back(
      "A total is out of the terms that are not missing. No score changes an outcome.");
  return lines;
}

}  // namespace

Json scoreboard_json(const Scoreboard& board) {
  Json json{{"name", board.card.name},
            {"definition", scorecard_settings(board.card)},
            {"agents", Json::array()},
            {"trials", Json::array()}};
  for (const ScoredEntrant& scored : board.entrants) {
    Json row = scores_json(board.card, scored.points, scored.figures);
    row.update({{"agent", scored.entrant->name},
                {"trials", scored.trials},
                {"rank", scored.rank},
                {"unranked", scored.rank ? Json() : Json(scored.unranked)}});
    json["agents"].push_back(std::move(row));
  }
  for (const ScoredTrial& scored : board.trials) {
    const Trial& trial = scored.row->trial;
    Json row = scores_json(board.card, scored.points, scored.figures);
    row.update({{"task", trial.task},
                {"agent", trial.agent},
                {"replicate", trial.replicate},
                {"provenance", trial.provenance},
                {"zeroed_by", scored.zeroed_by}});
    json["trials"].push_back(std::move(row));
  }
  return json;
}

Page scoreboard_page(const Scoreboard& board) {
  const ScoreColumns layout(board);
  PageSection ranking{.title = "Scorecard: " + board.card.name,
                      .table = {{"Rank", "Agent", "Trials"}},
                      .lines = rules_of(board)};
  layout.add_header(ranking.table.front());
  for (const ScoredEntrant& scored : board.entrants) {
    Strings row{scored.rank ? std::to_string(*scored.rank) : scored.unranked, scored.entrant->name,
                std::to_string(scored.trials)};
    layout.add_cells(scored.points, scored.figures, row);
    ranking.table.push_back(std::move(row));
  }
  PageSection trials{.title = "Scores by trial", .table = {{"Task", "Agent", "Replicate"}}};
  layout.add_header(trials.table.front());
  trials.table.front().emplace_back("Zeroed by");
  for (const ScoredTrial& scored : board.trials) {
    const Trial& trial = scored.row->trial;
    Strings row{trial.task, trial.agent, std::to_string(trial.replicate)};
    layout.add_cells(scored.points, scored.figures, row);
    row.push_back(scored.zeroed_by.value_or(""));
    trials.table.push_back(std::move(row));
  }
  return {ranking, trials};
}

}  // namespace proctor
