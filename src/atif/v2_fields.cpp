#include "atif/v2_fields.hpp"

#include <map>

#include "base/time.hpp"

namespace proctor::atif {
namespace {
namespace v2_kinds {

using namespace kinds;
using enum Need;

bool is_among(const Json& value, std::initializer_list<const char*> words) {
  return std::ranges::any_of(words, [&](const char* word) { return value == word; });
}

bool is_digest(const Json& value) {
  constexpr std::string_view prefix = "urn:sha256:";
  if (!value.is_string()) return false;
  const auto& urn = value.get_ref<const std::string&>();
  return urn.starts_with(prefix) && urn.size() == prefix.size() + 64 &&
         urn.find_first_not_of("0123456789abcdef", prefix.size()) == std::string::npos;
}

bool is_map_of_objects(const Json& value) {
  return value.is_object() && std::ranges::all_of(value, &Json::is_object);
}

constexpr ValueKind texts{.description = "a list of texts", .fits = is_list_of<&Json::is_string>};
constexpr ValueKind labels{
    .description = "a list of texts that are not empty",
    .fits = [](const Json& it) { return it.is_array() && std::ranges::all_of(it, is_label); }};
constexpr ValueKind whole{.description = "a whole number",
                          .fits = is_one<&Json::is_number_integer>};
constexpr ValueKind ordinal{
    .description = "a whole number, one or more",
    .fits = [](const Json& it) { return it.is_number_integer() && it >= 1; }};
constexpr ValueKind status{
    .description = "a whole number from 100 to 599",
    .fits = [](const Json& it) { return it.is_number_integer() && it >= 100 && it <= 599; }};
constexpr ValueKind moment{.description = "a time in RFC 3339", .fits = [](const Json& it) {
                             return it.is_string() && parse_moment(it.get<std::string>());
                           }};
constexpr ValueKind digest{.description = "urn:sha256: and 64 lower-case hexadecimal digits",
                           .fits = is_digest};
constexpr ValueKind keyed{.description = "an object of objects", .fits = is_map_of_objects};
constexpr ValueKind namespaces{
    .description = "an object of objects, each under a name",
    .fits = [](const Json& it) { return is_map_of_objects(it) && !it.contains(""); }};
constexpr ValueKind document{
    .description = R"("events" or "trajectories")",
    .fits = [](const Json& it) { return is_among(it, {"events", "trajectories"}); }};
constexpr ValueKind executor{.description = R"("client", "environment", "provider" or "external")",
                             .fits = [](const Json& it) {
                               return is_among(it,
                                               {"client", "environment", "provider", "external"});
                             }};
constexpr ValueKind strategy{
    .description = R"("head", "tail" or "head_tail")",
    .fits = [](const Json& it) { return is_among(it, {"head", "tail", "head_tail"}); }};
constexpr ValueKind decision{
    .description = R"("approved", "rejected" or "timeout")",
    .fits = [](const Json& it) { return is_among(it, {"approved", "rejected", "timeout"}); }};
constexpr ValueKind authority{
    .description = R"("user", "agent" or "policy")",
    .fits = [](const Json& it) { return is_among(it, {"user", "agent", "policy"}); }};
constexpr ValueKind origin{
    .description = R"("system", "environment" or "event")",
    .fits = [](const Json& it) { return is_among(it, {"system", "environment", "event"}); }};
constexpr ValueKind operation{
    .description = R"("create", "edit" or "append")",
    .fits = [](const Json& it) { return is_among(it, {"create", "edit", "append"}); }};
constexpr ValueKind scope{
    .description = R"("workspace", "computer", "memory", "session", "scratch" or "artifact")",
    .fits = [](const Json& it) {
      return is_among(it, {"workspace", "computer", "memory", "session", "scratch", "artifact"});
    }};

Shape one(std::string_view holds, Joining joining = Joining::by_field) {
  return {.kind = object, .holds = holds, .joining = joining};
}

Shape many(std::string_view holds, Joining joining = Joining::replace) {
  return {.kind = objects, .holds = holds, .joining = joining};
}

using Fields = std::vector<V2Field>;
using Objects = std::map<std::string_view, Fields>;

Fields plus(Fields fields, const Fields& more) {
  fields.insert(fields.end(), more.begin(), more.end());
  return fields;
}

Fields extensible(Fields fields) {
  fields.emplace_back("extensions", Shape{.kind = namespaces, .joining = Joining::by_key});
  return fields;
}

Fields truncatable(Fields fields) {
  fields.emplace_back("truncated_fields",
                      Shape{.kind = keyed, .holds = "truncation", .joining = Joining::by_key});
  return extensible(std::move(fields));
}

// clang-format off
Objects record_objects() {
  const V2Field type{"type", text, always};
  const V2Field session_id{"session_id", label};
  const V2Field trajectory_id{"trajectory_id", label, always};
  const Fields session = extensible({{"title", text}, {"tags", texts}, {"final_metrics", one("totals")}});
  const Fields trajectory = truncatable({
      {"parent_trajectory_id", label}, {"parent_reason", label}, {"parent_event_id", label},
      {"parent_action_id", label}, {"parent_steps_excluded", flag}, {"version", text},
      {"title", text}, {"status", label}, {"error", text}, {"agent", one("agent"), once_consolidated},
      {"environments", many("environment", Joining::by_name)}, {"final_metrics", one("totals")},
      {"tags", texts}, {"notes", text}});
  return {
      {"meta record", {type, {"meta", one("meta"), always}}},
      {"event record", {type, session_id, {"trajectory_id", label}, {"event", one("event"), always}}},
      {"session record", {type, {"session_id", label, always}, {"session", one("session"), always}}},
      {"trajectory record", {type, session_id, trajectory_id, {"trajectory", one("trajectory"), always}}},
      {"step record", {type, session_id, trajectory_id, {"step", one("step"), always}}},
      {"extension record", {type, session_id, {"trajectory_id", label}, {"extension", one("payload"), always}}},
      {"meta", extensible({{"schema_version", text, always}, {"document_type", document, always},
                           {"create_time", moment}, {"manifest", one("manifest")}})},
      {"manifest", {{"sessions", many("session record")}, {"trajectories", many("trajectory record")}}},
      {"payload", {{"namespace", label, always}, {"data", object, always}}},
      {"event", extensible({{"event_id", label, always}, {"timestamp", moment, always}, {"seq", ordinal},
                            {"response_id", label}, {"branch", one("branch")},
                            {"session", one("session patch")}, {"trajectory", one("trajectory patch")},
                            {"step", one("step")}, {"action", one("action")}})},
      {"branch", {{"after_event_id", label}, {"reason", label}}},
      {"session patch", session},
      {"session", plus(session, {{"start_time", moment}, {"end_time", moment}})},
      {"trajectory patch", trajectory},
      {"trajectory", plus(trajectory, {{"parent_step_id", ordinal}, {"ancestor_trajectory_ids", labels},
                                       {"child_trajectory_ids", labels}, {"trajectory_depth", count},
                                       {"start_time", moment}, {"end_time", moment},
                                       {"step_count", count}, {"first_step_id", ordinal}})}};
}

Objects step_objects() {
  const Fields blob{{"media_type", label, always}, {"digest", digest}, {"uri", label},
                    {"size_bytes", count}, {"filename", text}};
  const Fields spent{{"input_tokens", count}, {"output_tokens", count}, {"cache_read_tokens", count},
                     {"cache_write_tokens", count}, {"reasoning_tokens", count}, {"cost_usd", amount}};
  const Fields deed = truncatable({
      {"event_ids", Shape{.kind = labels, .joining = Joining::append}}, {"start_time", moment},
      {"end_time", moment}, {"model", one("model")}, {"metrics", one("metrics")}});
  return {
      {"step", plus(deed, {{"step_id", ordinal, once_consolidated}, {"source", speaker, always},
                           {"original_trajectory_id", label}, {"original_trajectory_reason", label},
                           {"agent_name", label}, {"compaction", one("compaction")},
                           {"content", many("part", Joining::append)}, {"actions", many("action")},
                           {"citations", many("citation", Joining::append)}, {"error", text},
                           {"stop_reason", label}})},
      {"action", plus(deed, {{"action_id", label, always}, {"name", label, once_consolidated},
                             {"type", label}, {"parent_action_id", label}, {"executor", executor},
                             {"environment_name", label}, {"task_id", text}, {"task_detached", flag},
                             {"errored", flag}, {"uri", label}, {"arguments", object},
                             {"approval", one("approval")}, {"output", many("part", Joining::append)},
                             {"canonical", one("canonical")}})},
      {"approval", extensible({{"decision", decision, always}, {"authority", authority, always},
                               {"reason", text}, {"reviewer", text}, {"decision_time", moment}})},
      {"part", truncatable({{"type", text, once_consolidated}, {"text", text},
                            {"reasoning", one("reasoning")}, {"data", object},
                            {"source", one("media")}, {"action_id", label}})},
      {"reasoning", {{"text", text}, {"summarized", flag}, {"signature", text}}},
      {"blob", blob},
      {"media", plus(blob, {{"duration_sec", amount}})},
      {"truncation", {{"original_bytes", count}, {"strategy", strategy}, {"blob", one("blob")}}},
      {"citation", extensible({{"uri", text}, {"title", text}, {"cited_text", text}})},
      {"compaction", extensible({{"trigger", label}, {"boundary", label}, {"event_id_start", text},
                                 {"event_id_end", text}, {"step_id_start", ordinal},
                                 {"step_id_end", ordinal}, {"summary", text}, {"tokens_before", count},
                                 {"tokens_after", count}, {"compaction_trajectory_id", text}})},
      {"share", plus(spent, {{"model_name", text}, {"modality", label}})},
      {"metrics", extensible(plus(spent, {{"cost_source", label}, {"retry_count", count},
                                          {"time_to_first_token_ms", amount}, {"duration_ms", amount},
                                          {"response_id", text}, {"prompt_token_ids", ids},
                                          {"completion_token_ids", ids}, {"logprobs", numbers},
                                          {"granular", many("share")}}))},
      {"totals", extensible({{"total_input_tokens", count}, {"total_output_tokens", count},
                             {"total_cache_read_tokens", count}, {"total_cache_write_tokens", count},
                             {"total_reasoning_tokens", count}, {"total_cost_usd", amount},
                             {"cost_source", label}, {"total_steps", count}, {"total_llm_calls", count},
                             {"total_duration_ms", amount}, {"granular", many("share")}})}};
}

Objects setup_objects() {
  const Fields listed{{"name", label, always}, {"identifier", label}};
  return {
      {"agent", truncatable({{"name", label, once_consolidated}, {"version", text}, {"role", text},
                             {"identifier", label}, {"model", one("model")}, {"system_instructions", text},
                             {"skills", many("skill", Joining::by_name)},
                             {"mcp_servers", many("server", Joining::by_name)},
                             {"subagents", many("template", Joining::by_name)},
                             {"tools", many("tool", Joining::by_name)}})},
      {"model", extensible({{"name", text}, {"provider", text}, {"version", text},
                            {"reasoning_effort", text}, {"reasoning_budget", amount},
                            {"context_window_tokens", count}, {"supported_modalities", labels},
                            {"parameters", object}, {"identifier", label}})},
      {"skill", extensible(plus(listed, {{"description", text}, {"version", text}, {"uri", text},
                                         {"type", text}, {"source", one("blob", Joining::replace)}}))},
      {"server", extensible(plus(listed, {{"transport", text}, {"uri", text}, {"command", text},
                                          {"args", texts}, {"version", text}, {"tools", texts}}))},
      {"template", truncatable(plus(listed, {{"description", text}, {"model_name", text},
                                             {"system_instructions", text}, {"allowed_tools", texts}}))},
      {"tool", extensible(plus(listed, {{"title", text}, {"description", text}, {"input_schema", object},
                                        {"output_schema", object}, {"annotations", object},
                                        {"executor", executor}, {"mcp_server", text}}))},
      {"environment", extensible({{"name", label}, {"os", text}, {"os_version", text}, {"arch", text},
                                  {"cwd", text}, {"shell", text}, {"identifier", label},
                                  {"sandbox", one("sandbox")}, {"vcs", one("vcs")}})},
      {"sandbox", extensible({{"type", text}, {"image", text}, {"network_restricted", flag},
                              {"filesystem_restricted", flag}, {"writable_roots", texts},
                              {"approval_mode", text}})},
      {"vcs", extensible({{"system", text}, {"repo_uri", text}, {"root_dir", text}, {"branch", text},
                          {"commit", text}, {"dirty", flag}, {"diff", one("blob", Joining::replace)}})},
      {"mcp", {{"server_name", label, always}, {"tool_name", label, always}, {"server_identifier", label}}},
      {"participant", {{"name", text}, {"trajectory_id", text}, {"identifier", label}}}};
}

// Each is held by the field of a canonical action that has its name.
Objects canonical_variants() {
  constexpr Need due = once_consolidated;
  const Fields file{{"scope", scope}, {"path", label, due}};
  const Fields skill{{"skill_name", label, due}, {"skill_identifier", label}};
  const Fields channel{{"channel_id", text}, {"thread_id", text}};
  const V2Field task{"task_id", label, due};
  const V2Field query{"query", text, due};
  return {
      {"multi", {{"actions", many("canonical"), due}}},
      {"subagent", {{"trajectory_id", text}, {"uri", text}, {"agent_name", text},
                    {"agent_identifier", label}, {"prompt", text}, {"usage", one("totals")}}},
      {"message_send", plus(channel, {{"sender", one("participant")}, {"recipients", many("participant")},
                                      {"broadcast", flag}, {"task_id", text}, {"message_id", text},
                                      {"message", text}})},
      {"message_read", plus(channel, {{"message_ids", texts}, {"senders", many("participant")}, {"wait", flag}})},
      {"elicitation", {{"question", text, due}, {"choices", texts}, {"requested_schema", object}}},
      {"timer", {{"duration_sec", amount}, {"cron_expression", text}, {"expire_time", moment}, {"prompt", text}}},
      {"synthetic_context", {{"source", origin, due}}},
      {"task_status", {task, {"wait", flag}, {"wait_timeout_sec", amount}}},
      {"task_list", {{"task_type", text}, {"include_completed", flag}}},
      {"task_stop", {task, {"signal", text}, {"reason", text}}},
      {"shell_command", {{"command", text, due}, {"task_id", text}, {"cwd", text}, {"exit_code", whole}}},
      {"shell_send_input", {task, {"input", text, due}}},
      {"script_exec", {{"pid", text}, {"language", text}, {"path", text}, {"source", text},
                       {"arguments", texts}, {"exit_code", whole}}},
      {"file_read", plus(file, {{"line_start", ordinal}, {"line_end", ordinal}, {"digest", digest}})},
      {"file_write", plus(file, {{"operation", operation}, {"diff", text}, {"before_digest", digest},
                                 {"after_digest", digest}})},
      {"file_delete", plus(file, {{"recursive", flag}, {"before_digest", digest}})},
      {"file_search", {query, {"scope", scope}, {"directory", text}, {"file_extensions", texts}}},
      {"file_list", {{"directory", label, due}, {"scope", scope}, {"glob_pattern", text}, {"recursive", flag}}},
      {"file_move", {{"source", label, due}, {"destination", label, due}, {"scope", scope}}},
      {"search", {query, {"source", text}}},
      {"web_fetch", {{"url", label, due}, {"method", text}, {"headers", object}, {"request_body", text},
                     {"response_status", status}}},
      {"skill_activate", plus(skill, {{"prompt", text}})},
      {"skill_reference", plus(skill, {{"path", label, due}})},
      {"skill_script", plus(skill, {{"script_name", label, due}, {"arguments", texts}, {"cwd", text}})},
      {"generate_media", {{"modality", label, due}, {"prompt", text, due}, {"model", one("model")},
                          {"candidate_count", ordinal}}},
      {"extension", {{"namespace", label, due}, {"data", object}}},
      {"resource_discovery", {query, {"types", texts}}}};
}
// clang-format on

Objects all_objects() {
  Objects all = canonical_variants();
  Fields canonical =
      extensible({{"type", text, once_consolidated}, {"reason", text}, {"mcp", one("mcp")}});
  for (const auto& [name, fields] : all) canonical.emplace_back(name, one(name));
  all.emplace("canonical", std::move(canonical));
  for (const auto more : {record_objects, step_objects, setup_objects}) all.merge(more());
  return all;
}

}  // namespace v2_kinds
}  // namespace

std::span<const V2Field> v2_fields_of(std::string_view object) {
  static const v2_kinds::Objects objects = v2_kinds::all_objects();
  return objects.at(object);
}

const V2Field* find_v2_field(std::string_view object, std::string_view name) {
  const auto fields = v2_fields_of(object);
  const auto found = std::ranges::find(fields, name, &V2Field::name);
  return found == fields.end() ? nullptr : &*found;
}

Strings variants_in(std::string_view object, const Json& value) {
  static const Strings shared{"type", "reason", "mcp", "extensions", "truncated_fields"};
  Strings found;
  for (const auto& [name, inner] : value.items()) {
    if (std::ranges::count(shared, name) == 0 && find_v2_field(object, name) != nullptr)
      found.push_back(name);
  }
  if (found.empty() && object == "canonical" && value.contains("mcp")) found.emplace_back("mcp");
  return found;
}

std::string derived_type(std::string_view object, const Json& value) {
  std::string variant = variants_in(object, value).at(0);
  if (variant == "mcp") return "mcp_tool";
  if (variant == "action_id") return "action";
  if (variant != "source") return variant;
  const std::string media = text_member(member(value, "source"), "media_type");
  std::string family = media.substr(0, media.find('/'));
  if (family == "image" || family == "audio" || family == "video") return family;
  return "document";
}

}  // namespace proctor::atif
