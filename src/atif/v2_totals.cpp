#include "atif/v2_totals.hpp"

#include <cmath>
#include <set>

#include "atif/v2_merging.hpp"
#include "base/time.hpp"

namespace proctor::atif {
namespace {

// The metrics of each call of a model, which may be null.
std::vector<const Json*> model_calls(const std::vector<const Json*>& steps) {
  std::vector<const Json*> calls;
  for (const Json* step : steps) {
    if ((*step)["source"] == "agent" || step->contains("metrics"))
      calls.push_back(&member(*step, "metrics"));
    for (const Json& action : list_member(*step, "actions")) {
      if (action.contains("metrics")) calls.push_back(&action["metrics"]);
    }
  }
  return calls;
}

void add_tokens(Json& totals, const Json& metrics) {
  for (const std::string name : {"input_tokens", "output_tokens", "cache_read_tokens",
                                 "cache_write_tokens", "reasoning_tokens"}) {
    if (!metrics.contains(name)) continue;
    totals["total_" + name] =
        totals.value("total_" + name, std::uint64_t{0}) + metrics[name].get<std::uint64_t>();
  }
}

void add_cost(Json& totals, const std::vector<const Json*>& calls) {
  double usd = 0;
  std::set<std::string> sources;
  for (const Json* metrics : calls) {
    if (!metrics->contains("cost_usd")) return;
    usd += (*metrics)["cost_usd"].get<double>();
    sources.insert(text_member(*metrics, "cost_source"));
  }
  // Rounding takes off what adding in binary leaves.
  usd = std::round(usd * 1e10) / 1e10;
  if (calls.empty() || !std::isfinite(usd)) return;
  totals["total_cost_usd"] = usd;
  if (sources.size() == 1 && !sources.contains("")) totals["cost_source"] = *sources.begin();
}

}  // namespace

void add_totals(Json& header, const std::vector<const Json*>& steps) {
  for (const Json* step : steps) {
    keep_earliest(header, "start_time", (*step)["start_time"]);
    keep_latest(header, "end_time", (*step)["end_time"]);
  }
  const std::vector<const Json*> calls = model_calls(steps);
  Json totals{{"total_steps", steps.size()}, {"total_llm_calls", calls.size()}};
  for (const Json* metrics : calls) add_tokens(totals, *metrics);
  if (!member(header, "final_metrics").contains("total_cost_usd")) add_cost(totals, calls);
  const auto start = parse_moment(text_member(header, "start_time"));
  const auto end = parse_moment(text_member(header, "end_time"));
  if (start && end && *end >= *start)
    totals["total_duration_ms"] = std::chrono::duration<double, std::milli>(*end - *start).count();
  totals.update(header.value("final_metrics", Json::object()));
  header["final_metrics"] = std::move(totals);
}

}  // namespace proctor::atif
