#include "atif/v1_fields.hpp"

#include <map>

#include "answer/pattern.hpp"

namespace proctor::atif {
namespace {

bool is_iso_time(const Json& value) {
  static const SearchPattern form =
      SearchPattern::compile(R"(^\d{4}-?(0[1-9]|1[0-2])-?(0[1-9]|[12]\d|3[01]))"
                             R"(([T ]([01]\d|2[0-3])(:?[0-5]\d(:?([0-5]\d|60)([.,]\d+)?)?)?)"
                             R"((Z|[+-]\d\d(:?\d\d)?)?)?$)")
          .value();
  return value.is_string() && form.is_found_in(value.get<std::string>());
}

namespace v1_kinds {

constexpr ValueKind moment{.description = "a time in ISO 8601", .fits = is_iso_time};
constexpr ValueKind effort{.description = "text or a number",
                           .fits = [](const Json& it) { return it.is_string() || it.is_number(); }};
constexpr ValueKind content{
    .description = "text or a list of content parts",
    .fits = [](const Json& it) { return it.is_string() || kinds::objects.fits(it); }};

}  // namespace v1_kinds
}  // namespace

std::span<const V1Field> v1_fields_of(std::string_view name) {
  using namespace kinds;
  using namespace v1_kinds;
  static const std::map<std::string_view, std::vector<V1Field>> fields{
      {"trajectory",
       {{.name = "schema_version", .kind = text, .required = true},
        {.name = "session_id", .kind = text},
        {.name = "trajectory_id", .kind = label, .since = 7},
        {.name = "agent", .kind = object, .holds = "agent", .required = true},
        {.name = "steps", .kind = objects, .holds = "step", .required = true},
        {.name = "notes", .kind = text},
        {.name = "final_metrics", .kind = object, .holds = "totals"},
        {.name = "continued_trajectory_ref", .kind = text},
        {.name = "subagent_trajectories", .kind = objects, .holds = "trajectory", .since = 7},
        {.name = "extra", .kind = object, .since = 1}}},
      {"agent",
       {{.name = "name", .kind = label, .required = true},
        {.name = "version", .kind = label, .required = true},
        {.name = "model_name", .kind = text},
        {.name = "tool_definitions", .kind = objects, .since = 5},
        {.name = "extra", .kind = object}}},
      {"step",
       {{.name = "step_id", .kind = count, .required = true},
        {.name = "timestamp", .kind = moment},
        {.name = "source", .kind = speaker, .required = true},
        {.name = "message", .kind = content, .holds = "part", .required = true},
        {.name = "model_name", .kind = text},
        {.name = "reasoning_effort", .kind = effort},
        {.name = "reasoning_content", .kind = text},
        {.name = "tool_calls", .kind = objects, .holds = "call"},
        {.name = "observation", .kind = object, .holds = "observation"},
        {.name = "metrics", .kind = object, .holds = "metrics"},
        {.name = "llm_call_count", .kind = count, .since = 7},
        {.name = "is_copied_context", .kind = flag},
        {.name = "extra", .kind = object}}},
      {"call",
       {{.name = "tool_call_id", .kind = text, .required = true},
        {.name = "function_name", .kind = text, .required = true},
        {.name = "arguments", .kind = object, .required = true},
        {.name = "extra", .kind = object, .since = 7}}},
      {"observation", {{.name = "results", .kind = objects, .holds = "result", .required = true}}},
      {"result",
       {{.name = "source_call_id", .kind = text},
        {.name = "content", .kind = content, .holds = "part"},
        {.name = "subagent_trajectory_ref", .kind = objects, .holds = "reference"},
        {.name = "extra", .kind = object, .since = 7}}},
      {"reference",
       {{.name = "trajectory_id", .kind = text, .since = 7},
        {.name = "trajectory_path", .kind = text},
        {.name = "session_id", .kind = text},
        {.name = "extra", .kind = object}}},
      {"part",
       {{.name = "type", .kind = text, .required = true, .since = 6},
        {.name = "text", .kind = text},
        {.name = "source", .kind = object, .holds = "source"}}},
      {"source",
       {{.name = "media_type", .kind = text, .required = true},
        {.name = "path", .kind = label, .required = true},
        {.name = "duration_sec", .kind = amount, .since = 8}}},
      {"metrics",
       {{.name = "prompt_tokens", .kind = count},
        {.name = "completion_tokens", .kind = count},
        {.name = "cached_tokens", .kind = count},
        {.name = "cost_usd", .kind = amount},
        {.name = "prompt_token_ids", .kind = ids, .since = 4},
        {.name = "completion_token_ids", .kind = ids, .since = 3},
        {.name = "logprobs", .kind = numbers},
        {.name = "extra", .kind = object}}},
      {"totals",
       {{.name = "total_prompt_tokens", .kind = count},
        {.name = "total_completion_tokens", .kind = count},
        {.name = "total_cached_tokens", .kind = count},
        {.name = "total_cost_usd", .kind = amount},
        {.name = "total_steps", .kind = count},
        {.name = "extra", .kind = object}}}};
  return fields.at(name);
}

}  // namespace proctor::atif
