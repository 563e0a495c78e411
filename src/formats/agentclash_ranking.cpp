#include "formats/agentclash_ranking.hpp"

#include <cmath>

#include <fmt/format.h>

#include "analysis/statistics.hpp"
#include "formats/agentclash_scorecard.hpp"
#include "formats/derived_uuid.hpp"

namespace proctor::agentclash {
namespace {

constexpr std::array main_dimensions{"correctness", "reliability", "latency", "cost"};

// Sums of weights are not exact, and a tie must not turn on that.
double to_nine_places(double value) { return std::round(value * 1e9) / 1e9; }

std::string dimension_of(const ScoreTerm& term) {
  return term.name.substr(
      0, term.name.size() - (term.name.ends_with(term_suffix) ? term_suffix.size() : 0));
}

std::string strategy_of(const Scorecard& card) {
  if (card.gates == "whole") return "binary";
  return card.gates == "left_out" ? "hybrid" : "weighted";
}

// One agent's row.
struct Lane {
  const ScoredEntrant* scored = nullptr;
  Json item;
  Figures scores;  // by dimension, with "composite"

  [[nodiscard]] bool competes() const { return scored->unranked.empty(); }
  // What is unknown is worst.
  [[nodiscard]] double score(const std::string& name) const {
    return competes() && scores.contains(name) ? scores.at(name) : -1;
  }
  [[nodiscard]] double overall() const { return item.value("overall_score", -1.0); }
};

void add_dimensions(const Scorecard& card, Lane& lane) {
  const Figures& figures = lane.scored->figures;
  if (figures.contains("reliability"))
    lane.scores["reliability"] = to_nine_places(figures.at("reliability"));
  for (const ScoreTerm& term : card.terms) {
    Json& dimension = lane.item["dimensions"][dimension_of(term)] = {
        {"state", figures.contains(term.name) ? "available" : "unavailable"},
        {"better_direction", term.measure == "thrift" ? "lower" : "higher"}};
    if (figures.contains(term.name))
      dimension["score"] = lane.scores[dimension_of(term)] = to_nine_places(figures.at(term.name));
  }
  std::vector<double> known;
  for (const std::string name : main_dimensions) {
    if (lane.scores.contains(name))
      lane.item[name + "_score"] = known.emplace_back(lane.scores[name]);
  }
  if (const auto average = mean(known))
    lane.item["composite_score"] = lane.scores["composite"] = to_nine_places(*average);
}

void add_trials(const Scoreboard& board, Lane& lane) {
  std::optional<double> usd = 0;
  std::size_t passes = 0;
  for (const ScoredTrial& scored : board.trials) {
    const Trial& trial = scored.row->trial;
    if (trial.agent != lane.scored->entrant->name) continue;
    usd = usd && trial.cost.usd ? std::optional(*usd + *trial.cost.usd) : std::nullopt;
    const auto passed = scored.figures.find("passed");
    if (passed != scored.figures.end() ? passed->second == 1 : scored.row->passed()) ++passes;
  }
  lane.item["passed"] = passes == lane.scored->trials;
  lane.item["overall_reason"] =
      fmt::format("{} of {} passed", passes, counted(lane.scored->trials, "trial"));
  if (usd && passes > 0) lane.item["cost_per_correct_usd"] = *usd / static_cast<double>(passes);
}

Lane lane_of(const Results& results, const Scoreboard& board, const ScoredEntrant& scored) {
  const bool has_score = scored.figures.contains("score");
  Lane lane{.scored = &scored,
            .item = {{"run_agent_id", derived_uuid(results.runs[0].digest + scored.entrant->name)},
                     {"lane_index", scored.entrant - results.entrants.data()},
                     {"label", scored.entrant->name},
                     {"status", scored.trials > 0 ? "completed" : "failed"},
                     {"has_scorecard", has_score}}};
  if (!has_score) return lane;
  add_dimensions(board.card, lane);
  add_trials(board, lane);
  const bool is_whole = std::ranges::all_of(
      board.card.terms, [&](const ScoreTerm& term) { return scored.figures.contains(term.name); });
  lane.item.update({{"evaluation_status", is_whole ? "complete" : "partial"},
                    {"strategy", strategy_of(board.card)},
                    {"overall_score", to_nine_places(scored.figures.at("score"))}});
  return lane;
}

// The winner goes by the overall score, whatever the order of the items.
Json winner_among(std::vector<Lane> lanes) {
  std::erase_if(lanes, [](const Lane& lane) { return !lane.competes(); });
  const auto standing = [](const Lane& lane) {
    return std::array{lane.overall(), lane.score("correctness"), lane.score("reliability")};
  };
  std::ranges::stable_sort(lanes, std::greater(), standing);
  Json winner{{"strategy", "overall_score"},
              {"status", "inconclusive"},
              {"reason_code", "no_scored_agents"}};
  if (lanes.empty()) return winner;
  winner["reason_code"] = "single_agent_trivial_winner";
  if (lanes.size() > 1) {
    static constexpr std::array reasons{
        "best_overall_score", "overall_score_correctness_tiebreaker",
        "overall_score_reliability_tiebreaker", "overall_score_tie"};
    const auto first = standing(lanes[0]);
    const auto second = standing(lanes[1]);
    winner["reason_code"] = reasons.at(std::ranges::mismatch(first, second).in1 - first.begin());
  }
  const bool is_tie = winner["reason_code"] == "overall_score_tie";
  winner["status"] = is_tie ? "tie" : "winner";
  if (!is_tie) winner["run_agent_id"] = lanes[0].item["run_agent_id"];
  return winner;
}

// Equals share a rank, and the next rank leaves no gap.
Json ranked_items(std::vector<Lane> lanes, const std::string& sort_by) {
  const std::string field = sort_by.empty() ? "correctness" : sort_by;
  std::ranges::sort(lanes, std::greater(), [&](const Lane& lane) {
    return std::tuple(lane.score(field), lane.competes(),
                      sort_by.empty() ? lane.score("reliability") : 0,
                      -integer_member(lane.item, "lane_index"));
  });
  Json items = Json::array();
  int rank = 0;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const double value = lanes[i].score(field);
    Json& item = items.emplace_back(lanes[i].item);
    item["sort_state"] = value < 0 ? "unavailable" : "available";
    if (value < 0) continue;
    if (i == 0 || value != lanes[i - 1].score(field)) ++rank;
    item.update({{"rank", rank},
                 {"sort_value", value},
                 {"delta_from_top", to_nine_places(lanes[0].score(field) - value)}});
  }
  return items;
}

Json evidence_quality(const std::vector<Lane>& lanes) {
  Json quality = Json::object();
  std::set<std::string> missing;
  for (const Lane& lane : lanes) {
    for (const auto& [name, dimension] : member(lane.item, "dimensions").items()) {
      if (!dimension.contains("score") && lane.competes()) missing.insert("dimensions." + name);
    }
    if (lane.competes()) continue;
    quality["warnings"].push_back(
        fmt::format("{} is not ranked: {}", lane.scored->entrant->name, lane.scored->unranked));
  }
  if (!missing.empty()) quality["missing_fields"] = missing;
  return quality;
}

Result<> expect_sort_field(const Scorecard& card, const std::string& sort_by) {
  Strings known{main_dimensions.begin(), main_dimensions.end()};
  known.emplace_back("composite");
  for (const ScoreTerm& term : card.terms) {
    if (std::ranges::count(known, dimension_of(term)) == 0) known.push_back(dimension_of(term));
  }
  if (sort_by.empty() || std::ranges::count(known, sort_by) > 0) return {};
  return bad_input({}, fmt::format("the scorecard has no dimension \"{}\"", sort_by),
                   suggest(sort_by, known));
}

}  // namespace

Result<Json> ranking_document(const Results& results, const Scoreboard& board,
                              const std::string& sort_by) {
  TRY(expect_sort_field(board.card, sort_by));
  if (results.open_trials > 0 && results.runs[0].plan.kind != "outside") {
    return Json{
        {"state", results.awaited.empty() ? "errored" : "pending"},
        {"message", fmt::format("the run has {} with no counted outcome; `proctor resume` goes on",
                                counted(results.open_trials, "trial"))}};
  }
  std::vector<Lane> lanes;
  lanes.reserve(board.entrants.size());
  for (const ScoredEntrant& scored : board.entrants)
    lanes.push_back(lane_of(results, board, scored));
  const Json sort{{"field", sort_by.empty() ? "correctness_then_reliability" : sort_by},
                  {"direction", "desc"},
                  {"default_order", sort_by.empty()}};
  return Json{{"state", "ready"},
              {"ranking",
               {{"run_id", derived_uuid(results.runs[0].digest)},
                {"evaluation_spec_id", derived_uuid(json_line(scorecard_settings(board.card)))},
                {"sort", sort},
                {"winner", winner_among(lanes)},
                {"evidence_quality", evidence_quality(lanes)},
                {"items", ranked_items(lanes, sort_by)}}}};
}

}  // namespace proctor::agentclash
