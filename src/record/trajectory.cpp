#include "record/trajectory.hpp"

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/time.hpp"

namespace proctor {
namespace {

constexpr std::size_t longest_step_text = 64 * kibibyte;
constexpr std::size_t largest_trajectory = 32 * mebibyte;
// What each text is reckoned to take beside its bytes, so that empty ones fill a trajectory too.
constexpr std::size_t size_of_empty_text = 128;

// ATIF counts cached tokens within the prompt's.
Json atif_metrics(const Usage& usage, std::optional<double> usd) {
  Json metrics{{"prompt_tokens", usage.prompt_tokens()},
               {"completion_tokens", usage.output},
               {"cached_tokens", usage.cache_read},
               {"extra", {{"cache_creation_input_tokens", usage.cache_write}}}};
  if (usd) metrics["cost_usd"] = *usd;
  return metrics;
}

Json atif_result(const ToolResult& result, const std::vector<ToolCall>& calls) {
  Json written{{"content", result.text}};
  if (std::ranges::count(calls, result.call_id, &ToolCall::id) > 0) {
    written["source_call_id"] = result.call_id;
  }
  if (result.failed) written["extra"] = {{"is_error", true}};
  return written;
}

Json atif_step(const TrajectoryStep& step, std::size_t number) {
  static constexpr std::array sources{"system", "user", "agent"};
  Json written{{"step_id", number},
               {"source", sources.at(std::to_underlying(step.source))},
               {"message", step.text},
               {"extra", step.extra}};
  if (!step.time.empty()) written["timestamp"] = step.time;
  written["extra"]["conversation"] = step.conversation;
  if (step.source != TrajectoryStep::Source::agent) return written;

  if (!step.model.empty()) written["model_name"] = step.model;
  if (!step.reasoning.empty()) written["reasoning_content"] = step.reasoning;
  if (step.usage) written["metrics"] = atif_metrics(*step.usage, step.usd);
  for (const ToolCall& call : step.calls) {
    written["tool_calls"].push_back(
        {{"tool_call_id", call.id},
         {"function_name", call.name},
         {"arguments", call.input.is_object() ? call.input : Json{{"input", call.input}}}});
  }
  for (const ToolResult& result : step.results) {
    written["observation"]["results"].push_back(atif_result(result, step.calls));
  }
  return written;
}

// A total is left out unless every one of the agent's steps has its part.
Json atif_totals(const std::vector<TrajectoryStep>& steps) {
  Usage usage;
  double usd = 0;
  bool all_counted = true;
  bool all_priced = true;
  for (const TrajectoryStep& step : steps) {
    if (step.source != TrajectoryStep::Source::agent) continue;
    usage += step.usage.value_or(Usage());
    usd += step.usd.value_or(0);
    all_counted = all_counted && step.usage;
    all_priced = all_priced && step.usd;
  }
  Json totals{{"total_steps", steps.size()}};
  if (!all_counted || usage.calls == 0) return totals;
  totals.update({{"total_prompt_tokens", usage.prompt_tokens()},
                 {"total_completion_tokens", usage.output},
                 {"total_cached_tokens", usage.cache_read}});
  if (all_priced) totals["total_cost_usd"] = usd;
  return totals;
}

}  // namespace

void Trajectory::fit(std::string& text) {
  const std::size_t longest = size_ < largest_trajectory ? longest_step_text : size_of_empty_text;
  if (text.size() > longest) {
    text = abridge(text, longest);
    cut_ = true;
  }
  size_ += size_of_empty_text + text.size();
}

void Trajectory::fit(ToolResult& result) {
  for (std::string* text : {&result.call_id, &result.name, &result.text}) fit(*text);
}

bool Trajectory::add(TrajectoryStep step) {
  if (step.time.empty()) step.time = utc_now();
  return add_past(std::move(step));
}

bool Trajectory::add_past(TrajectoryStep step) {
  steps_lost_ = size_ >= largest_trajectory;
  if (steps_lost_) return false;
  for (std::string* text : {&step.text, &step.reasoning, &step.model}) fit(*text);
  for (ToolCall& call : step.calls) {
    std::string input =
        call.input.is_string() ? call.input.get<std::string>() : json_line(call.input);
    const std::size_t whole = input.size();
    for (std::string* text : {&call.id, &call.name, &input}) fit(*text);
    if (input.size() != whole) call.input = input;
  }
  for (ToolResult& result : step.results) fit(result);
  steps_.push_back(std::move(step));
  return true;
}

void Trajectory::add_result(std::size_t step, ToolResult result) {
  fit(result);
  steps_.at(step).results.push_back(std::move(result));
}

Json Trajectory::atif(const TrajectoryAuthor& author) const {
  Json document{{"schema_version", "ATIF-v1.7"},
                {"agent", {{"name", author.name}, {"version", author.version.value_or("unknown")}}},
                {"steps", Json::array()}};
  if (author.model) document["agent"]["model_name"] = *author.model;
  for (const TrajectoryStep& step : steps_) {
    document["steps"].push_back(atif_step(step, document["steps"].size() + 1));
  }
  if (steps_lost_) {
    document["notes"] = "The last steps are left out, to bound the size.";
  } else {
    document["final_metrics"] = atif_totals(steps_);
    if (cut_) document["notes"] = "The middles of long texts are left out, to bound the size.";
  }
  return document;
}

Result<> write_trajectory(const fs::path& folder, const Trajectory& trajectory,
                          const TrajectoryAuthor& author) {
  if (trajectory.steps().empty()) return {};
  return write_file(folder / trajectory_file, json_document(trajectory.atif(author)));
}

}  // namespace proctor
