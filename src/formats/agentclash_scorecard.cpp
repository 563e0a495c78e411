#include "formats/agentclash_scorecard.hpp"

#include <fmt/format.h>

#include "formats/agentclash_case.hpp"
#include "formats/yaml.hpp"
#include "task/scorecard_reader.hpp"

namespace proctor::agentclash {
namespace {

Strings keys_in(const Settings& spec, const std::string& list) {
  Strings keys;
  for (const Settings& entry : spec.tables(list)) keys.push_back(entry.text("key"));
  return keys;
}

// Each as a glob that matches only itself.
Strings as_globs(const Settings& dimension, const std::string& key, const Strings& chosen,
                 const Strings& known) {
  Strings globs;
  for (const std::string& name : chosen) {
    if (std::ranges::count(known, name) == 0)
      dimension.reject(key, fmt::format("the pack has no \"{}\"", name), suggest(name, known));
    std::string& glob = globs.emplace_back(name);
    for (const std::string mark : {"\\", "*", "?", "["})
      glob = replace_all(glob, mark, fmt::format("\\{}", mark));
  }
  return globs;
}

std::string collector_of(const Settings& spec, const std::string& metric) {
  for (const Settings& entry : spec.tables("metrics")) {
    if (entry.text("key") == metric) return entry.text("collector");
  }
  return metric;
}

Result<Json> term_for_spending(const Settings& spec, const Settings& dimension,
                               const std::string& source) {
  static const std::map<std::string, std::string> amounts{{"latency", "seconds"},
                                                          {"run_total_latency_ms", "seconds"},
                                                          {"cost", "usd"},
                                                          {"run_model_cost_usd", "usd"},
                                                          {"run_total_tokens", "tokens"}};
  const std::string what =
      source == "metric" ? collector_of(spec, dimension.text("metric")) : source;
  const std::string direction = dimension.text("better_direction", "lower");
  if (!amounts.contains(what) || direction != "lower") {
    return cannot_honour(dimension, "source",
                         fmt::format("a dimension in which {} {} is better", direction, what));
  }
  const bool is_time = amounts.at(what) == "seconds";
  const std::string unit = is_time ? "_ms" : "_usd";
  const Settings shared = spec.table("scorecard").table("normalization").table(source);
  const double limit =
      spec.table("runtime_limits").number(is_time ? "max_duration_ms" : "max_cost_usd", 0);
  const Settings own = dimension.table("normalization");
  const double scale = is_time ? 1000 : 1;
  return Json{{"measure", "thrift"},
              {"of", amounts.at(what)},
              {"best", own.number("target", shared.number("target" + unit, 0)) / scale},
              {"worst", own.number("max", shared.number("max" + unit, limit)) / scale}};
}

Result<Json> term_for_source(const Settings& spec, const Settings& dimension, Scoring& scoring) {
  const std::string key = dimension.text("key");
  const std::string source = dimension.text("source", key == "correctness" ? "validators" : key);
  if (source == "validators") {
    const Strings known = keys_in(spec, "validators");
    const Strings chosen =
        dimension.texts("validators").empty() ? known : dimension.texts("validators");
    scoring.validators.insert(scoring.validators.end(), chosen.begin(), chosen.end());
    return Json{{"measure", "score"}, {"checks", as_globs(dimension, "validators", chosen, known)}};
  }
  if (source == "llm_judge") {
    const Strings chosen{dimension.required_text("judge_key")};
    return Json{{"measure", "judged"},
                {"items", as_globs(dimension, "judge_key", chosen, keys_in(spec, "llm_judges"))}};
  }
  if (source == "reliability") {
    scoring.notes.push_back(key +
                            " is 1 unless the trial is incomplete, whatever metrics are declared");
    return Json{{"measure", "completed"}};
  }
  if (source == "latency" || source == "cost" || source == "metric")
    return term_for_spending(spec, dimension, source);
  return cannot_honour(dimension, "source", fmt::format("a dimension whose source is {}", source));
}

Result<Json> term_for(const Settings& spec, const Settings& dimension, bool all_are_gates,
                      Scoring& scoring) {
  dimension.allow_only({"key", "source", "validators", "metric", "judge_key", "better_direction",
                        "normalization", "weight", "gate", "pass_threshold"});
  const std::string key = dimension.required_text("key");
  Json term = TRY(term_for_source(spec, dimension, scoring));
  term["name"] = file_name_for(key) + std::string(is_figure_name(key) ? term_suffix : "");
  term["weight"] = dimension.number("weight", 1);
  if (!all_are_gates && !dimension.flag("gate", false)) return term;
  term["gate"] = dimension.number("pass_threshold", 1);
  if (term["measure"] == "judged") scoring.judge_gates.push_back(dimension.text("judge_key"));
  if (term["measure"] == "judged" || term["measure"] == "thrift")
    scoring.notes.push_back(fmt::format(
        "the gate {} is shown as missing, and fails nothing, if it is not measured", key));
  return term;
}

std::string gates_for(const std::string& strategy, const Json& terms) {
  if (strategy == "weighted") return "pass_only";
  const auto is_in_mean = [](const Json& term) {
    return !term.contains("gate") && term["weight"] > 0;
  };
  return std::ranges::any_of(terms, is_in_mean) ? "left_out" : "whole";
}

}  // namespace

Result<Scoring> read_scoring(const Settings& spec) {
  const Settings card = spec.table("scorecard");
  card.allow_only({"dimensions", "normalization", "strategy", "pass_threshold", "judge_limits"});
  const std::string strategy =
      card.choice("strategy", {"weighted", "binary", "hybrid"}, "weighted");
  Scoring scoring;
  Json terms = Json::array();
  for (const Settings& dimension : card.tables("dimensions"))
    terms.push_back(TRY(term_for(spec, dimension, strategy == "binary", scoring)));
  if (terms.empty()) card.reject("dimensions", "the scorecard has no dimensions", "add one");
  scoring.card = {{"description", fmt::format("The challenge pack's {} scorecard", strategy)},
                  {"gates", gates_for(strategy, terms)},
                  {"pass", card.number("pass_threshold", 0)},
                  {"forfeit", {"fatal_finding"}},
                  {"beside", {"reliability"}},
                  {"rank_by", {"score", "reliability"}},
                  {"term", terms}};
  if (std::ranges::any_of(terms, [](const Json& term) { return term["name"] == "correctness"; }))
    scoring.card["rank_by"] = {"score", "correctness", "reliability"};
  if (card.has("judge_limits"))
    scoring.notes.emplace_back("judge_limits are left out; --max-cost caps what judges spend");
  TRY(yaml_verdict(spec));
  const Json as_pack{{"scorecard", {{scorecard_name, scoring.card}}}};
  TRY(read_pack_scorecards(
      Settings({.values = as_pack, .places = {{"", card.place("dimensions")}}})));
  return scoring;
}

}  // namespace proctor::agentclash
