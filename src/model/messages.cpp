// Anthropic's Messages protocol.
#include <array>
#include <map>

#include "base/digest.hpp"
#include "base/glob.hpp"
#include "model/protocol.hpp"
#include "model/wire.hpp"

namespace proctor {
namespace messages {
namespace {

// The protocol wants a bound, and every current model allows this one.
constexpr int default_output_tokens = 16384;

constexpr std::array<std::pair<const char*, std::int64_t Usage::*>, 4> counts{
    {{"input_tokens", &Usage::input},
     {"cache_read_input_tokens", &Usage::cache_read},
     {"cache_creation_input_tokens", &Usage::cache_write},
     {"output_tokens", &Usage::output}}};

std::string hosted_tool(const Json& tool) {
  static const Strings run_by_client{"custom",   "bash_*",    "text_editor_*", "computer_*",
                                     "memory_*", "browser_*", "wait_*",        "tool_search_*"};
  const std::string type = text_member(tool, "type");
  return type.empty() || any_glob_matches(run_by_client, type) ? "" : type;
}

std::string remote_content(const Json& block) {
  return member(member(block, "source"), "type") == "url" ? "source.url" : "";
}

void read_block(const Json& block, Turn& turn) {
  const std::string type = text_member(block, "type");
  if (type == "text") {
    wire::add_paragraph(turn.text, text_member(block, "text"));
  } else if (type == "thinking") {
    wire::add_paragraph(turn.reasoning, text_member(block, "thinking"));
  } else if (type == "tool_use") {
    turn.calls.push_back({.id = text_member(block, "id"),
                          .name = text_member(block, "name"),
                          .input = member(block, "input")});
  } else if (type == "tool_result") {
    turn.results.push_back({.call_id = text_member(block, "tool_use_id"),
                            .text = wire::text_in(member(block, "content")),
                            .failed = member(block, "is_error") == true});
  }
}

// The counts are running totals, so a later one replaces an earlier one. Compaction's stand apart.
void read_usage(const Json& usage, Reply& reply) {
  for (const auto& [key, field] : counts) {
    if (!member(usage, key).is_number_integer()) continue;
    if (!reply.usage) reply.usage = Usage{.calls = 1};
    std::int64_t count = wire::token_count(usage, key);
    for (const Json& pass : wire::elements(member(usage, "iterations"))) {
      if (member(pass, "type") == "compaction") count += wire::token_count(pass, key);
    }
    (*reply.usage).*field = count;
  }
  wire::read_reported_cost(usage, reply);
}

void read_stop(const Json& holder, Reply& reply) {
  if (!member(holder, "stop_reason").is_string()) return;
  reply.stop_reason = text_member(holder, "stop_reason");
  if (reply.stop_reason == "refusal") reply.stop = Reply::Stop::refusal;
  if (reply.stop_reason == "max_tokens") reply.stop = Reply::Stop::length;
}

void read_message(const Json& message, Reply& reply) {
  reply.model = text_member(message, "model");
  for (const Json& block : wire::elements(member(message, "content")))
    read_block(block, reply.turn);
  read_stop(message, reply);
  read_usage(member(message, "usage"), reply);
}

Json write_content(const Turn& turn) {
  if (!turn.as_sent.is_null()) return turn.as_sent;
  Json content = Json::array();
  if (!turn.reasoning.empty()) {
    content.push_back(
        {{"type", "thinking"}, {"thinking", turn.reasoning}, {"signature", "signed"}});
  }
  for (const ToolResult& result : turn.results) {
    content.push_back({{"type", "tool_result"},
                       {"tool_use_id", result.call_id},
                       {"content", result.text},
                       {"is_error", result.failed}});
  }
  if (!turn.text.empty()) content.push_back({{"type", "text"}, {"text", turn.text}});
  for (const ToolCall& call : turn.calls) {
    content.push_back(
        {{"type", "tool_use"}, {"id", call.id}, {"name", call.name}, {"input", call.input}});
  }
  return content;
}

std::string write_stop(const Reply& reply) {
  if (!reply.stop_reason.empty()) return reply.stop_reason;
  if (reply.stop == Reply::Stop::refusal) return "refusal";
  if (reply.stop == Reply::Stop::length) return "max_tokens";
  return reply.turn.calls.empty() ? "end_turn" : "tool_use";
}

// Empties the block, as it is at its start.
std::vector<Json> take_deltas(Json& block) {
  const auto take = [&](const char* key) -> Json {
    return {{"type", std::string(key) + "_delta"}, {key, std::exchange(block[key], "")}};
  };
  if (block.contains("text")) return std::vector<Json>(1, take("text"));
  if (block.contains("thinking")) return {take("thinking"), take("signature")};
  const std::string input = json_line(std::exchange(block["input"], Json::object()));
  return std::vector<Json>(1, {{"type", "input_json_delta"}, {"partial_json", input}});
}

class Messages : public Protocol {
 public:
  [[nodiscard]] std::string_view name() const override { return "messages"; }

  [[nodiscard]] std::optional<Route> route(std::string_view path) const override {
    if (path == "/v1/messages") return Route();
    if (path == "/v1/messages/count_tokens") return Route{.only_counts = true};
    return std::nullopt;
  }

  void sign(http::Headers& headers, const std::string& key) const override {
    headers.try_emplace("anthropic-version", "2023-06-01");
    if (!key.empty()) headers["x-api-key"] = key;
  }

  Strings confine(Json& request) const override {
    Strings struck;
    wire::strike_keys(request, {"mcp_servers", "container", "fallbacks"}, struck);
    wire::strike_elements(request, "tools", hosted_tool, struck);
    wire::strike_tools_if_none_is_left(request);
    for (Json& message : wire::elements_at(request, "messages")) {
      wire::strike_content(message, remote_content, struck);
    }
    return struck;
  }

  [[nodiscard]] std::vector<Turn> read_turns(const Json& request) const override {
    std::vector<Turn> turns;
    for (const Json& message : wire::elements(member(request, "messages"))) {
      if (member(message, "role") == "system") continue;
      Turn turn{.by_model = member(message, "role") == "assistant",
                .text = text_member(message, "content")};
      for (const Json& block : wire::elements(member(message, "content"))) read_block(block, turn);
      turns.push_back(std::move(turn));
    }
    return turns;
  }

  void read_response(const Json& response, Reply& reply) const override {
    read_message(response, reply);
    if (member(response, "content").is_array()) reply.turn.as_sent = response["content"];
  }

  void read_event(const Json& event, Reply& reply) const override {
    const std::string type = text_member(event, "type");
    const Json& delta = member(event, "delta");
    Turn& turn = reply.turn;
    if (type == "message_start") {
      read_message(member(event, "message"), reply);
    } else if (type == "content_block_start") {
      read_block(member(event, "content_block"), turn);
    } else if (type == "content_block_delta") {
      turn.text += text_member(delta, "text");
      turn.reasoning += text_member(delta, "thinking");
      if (!turn.calls.empty())
        wire::add_input(turn.calls.back(), text_member(delta, "partial_json"));
    } else if (type == "message_delta") {
      read_stop(delta, reply);
      read_usage(member(event, "usage"), reply);
    } else if (type == "message_stop") {
      reply.ended = true;
    }
  }

  [[nodiscard]] Json write_error(int status, std::string_view message) const override {
    static const std::map<int, const char*> types{
        {400, "invalid_request_error"}, {401, "authentication_error"}, {402, "billing_error"},
        {403, "permission_error"},      {404, "not_found_error"},      {429, "rate_limit_error"},
        {529, "overloaded_error"}};
    const char* type = types.contains(status) ? types.at(status) : "api_error";
    return {{"type", "error"}, {"error", {{"type", type}, {"message", message}}}};
  }

  [[nodiscard]] int final_status() const override { return 402; }

  [[nodiscard]] std::string call_path(const std::string& /*model*/) const override {
    return "/v1/messages";
  }

  [[nodiscard]] Json write_request(const std::string& model,
                                   const Dialogue& dialogue) const override {
    Json request{{"model", model},
                 {"max_tokens", dialogue.most_output_tokens.value_or(default_output_tokens)}};
    if (!dialogue.system.empty()) request["system"] = dialogue.system;
    for (const ToolDefinition& tool : dialogue.tools) {
      request["tools"].push_back({{"name", tool.name},
                                  {"description", tool.description},
                                  {"input_schema", tool.parameters}});
    }
    for (const Turn& turn : dialogue.turns) {
      request["messages"].push_back(
          {{"role", turn.by_model ? "assistant" : "user"}, {"content", write_content(turn)}});
    }
    // The other protocols cache a growing conversation unasked, so costs would not compare.
    if (!dialogue.tools.empty() && !dialogue.turns.empty()) {
      Json& last = request["messages"].back()["content"];
      if (!last.empty()) last.back()["cache_control"] = {{"type", "ephemeral"}};
    }
    return request;
  }

  [[nodiscard]] Json write_response(const Reply& reply,
                                    std::int64_t /*reasoning_tokens*/) const override {
    Json message{{"id", "msg_" + random_hex(12)},
                 {"type", "message"},
                 {"role", "assistant"},
                 {"model", reply.model},
                 {"content", write_content(reply.turn)},
                 {"stop_reason", write_stop(reply)},
                 {"stop_sequence", nullptr}};
    if (!reply.usage) return message;
    for (const auto& [key, field] : counts) message["usage"][key] = (*reply.usage).*field;
    if (reply.usd) message["usage"]["cost"] = *reply.usd;
    return message;
  }

  [[nodiscard]] Strings write_stream(const Json& response, const Json& /*request*/) const override {
    Json opening = response;
    opening.update({{"content", Json::array()}, {"stop_reason", nullptr}});
    Json closing{{"type", "message_delta"},
                 {"delta", {{"stop_reason", response["stop_reason"]}, {"stop_sequence", nullptr}}}};
    if (response.contains("usage")) {
      // Providers start with a placeholder.
      closing["usage"]["output_tokens"] = std::exchange(opening["usage"]["output_tokens"], 1);
    }
    Strings events;
    const auto send = [&](const Json& event) { events.push_back(wire::named_event(event)); };
    send({{"type", "message_start"}, {"message", opening}});
    int index = 0;
    for (Json block : response["content"]) {
      const std::vector<Json> deltas = take_deltas(block);
      send({{"type", "content_block_start"}, {"index", index}, {"content_block", block}});
      for (const Json& delta : deltas) {
        send({{"type", "content_block_delta"}, {"index", index}, {"delta", delta}});
      }
      send({{"type", "content_block_stop"}, {"index", index++}});
    }
    send(closing);
    send({{"type", "message_stop"}});
    return events;
  }
};

}  // namespace
}  // namespace messages

const Protocol& messages_protocol() {
  static const messages::Messages protocol;
  return protocol;
}

}  // namespace proctor
