// OpenAI's Responses protocol.
#include <ctime>

#include "base/digest.hpp"
#include "base/glob.hpp"
#include "model/protocol.hpp"
#include "model/wire.hpp"

namespace proctor {
namespace responses {
namespace {

std::string hosted_tool(const Json& tool) {
  // None of these can reach a network from the provider's side.
  static const Strings harmless{"function",    "custom",      "namespace",
                                "local_shell", "apply_patch", "tool_search",
                                "computer*",   "clock",       "programmatic_tool_calling"};
  const std::string type = text_member(tool, "type");
  if (type.empty()) return tool.contains("name") ? "" : "untyped";
  const Json& environment = member(tool, "environment");
  if (type == "shell" && (environment.is_null() || member(environment, "type") == "local"))
    return "";
  return any_glob_matches(harmless, type) ? "" : type;
}

// Tools are declared in the request, in a namespace, and in some items of the input.
void strike_hosted_tools(Json& holder, Strings& struck) {
  wire::strike_elements(holder, "tools", hosted_tool, struck);
  for (Json& tool : wire::elements_at(holder, "tools")) strike_hosted_tools(tool, struck);
}

std::string remote_content(const Json& part) {
  for (const char* key : {"image_url", "file_url"}) {
    if (wire::is_remote_address(member(part, key))) return key;
  }
  return "";
}

bool is_call(const Json& item) { return text_member(item, "type").ends_with("_call"); }

bool is_result(const Json& item) { return text_member(item, "type").ends_with("_output"); }

ToolCall read_call(const Json& item) {
  ToolCall call{.id = text_member(item, "call_id"), .name = text_member(item, "name")};
  if (call.name.empty()) call.name = text_member(item, "type");
  for (const char* key : {"arguments", "input", "action", "operation"}) {
    if (item.contains(key)) call.input = item[key];
  }
  return call;
}

void read_item(const Json& item, Turn& turn) {
  if (is_call(item)) {
    turn.calls.push_back(read_call(item));
  } else if (is_result(item)) {
    turn.results.push_back(
        {.call_id = text_member(item, "call_id"), .text = wire::text_in(member(item, "output"))});
  } else if (member(item, "type") == "reasoning") {
    wire::add_paragraph(turn.reasoning, wire::text_in(member(item, "summary")));
    wire::add_paragraph(turn.reasoning, wire::text_in(member(item, "content")));
  } else {
    wire::add_paragraph(turn.text, wire::text_in(member(item, "content")));
  }
}

void read_output_item(const Json& item, Reply& reply) {
  read_item(item, reply.turn);
  for (const Json& part : wire::elements(member(item, "content"))) {
    if (member(part, "type") != "refusal") continue;
    wire::add_paragraph(reply.turn.text, text_member(part, "refusal"));
    reply.stop = Reply::Stop::refusal;
  }
}

// All but the output.
void read_ending(const Json& response, Reply& reply) {
  reply.model = text_member(response, "model");
  const std::string reason = text_member(member(response, "incomplete_details"), "reason");
  reply.stop_reason = reason.empty() ? text_member(response, "status") : reason;
  if (reason == "content_filter") reply.stop = Reply::Stop::refusal;
  if (reason == "max_output_tokens") reply.stop = Reply::Stop::length;

  const Json& usage = member(response, "usage");
  wire::read_reported_cost(usage, reply);
  if (!member(usage, "input_tokens").is_number_integer()) return;
  const Json& details = member(usage, "input_tokens_details");
  reply.usage = wire::usage_within_prompt(
      wire::token_count(usage, "input_tokens"), wire::token_count(details, "cached_tokens"),
      wire::token_count(details, "cache_write_tokens"), wire::token_count(usage, "output_tokens"));
}

Json write_call(const ToolCall& call) {
  const bool is_custom = call.input.is_string();
  return {{"type", is_custom ? "custom_tool_call" : "function_call"},
          {"id", (is_custom ? "ctc_" : "fc_") + random_hex(12)},
          {"status", "completed"},
          {"call_id", call.id},
          {"name", call.name},
          {is_custom ? "input" : "arguments", wire::input_as_text(call)}};
}

Json write_output(const Turn& turn) {
  if (!turn.as_sent.is_null()) return turn.as_sent;
  Json items = Json::array();
  if (!turn.reasoning.empty()) {
    const Json summary{{"type", "summary_text"}, {"text", turn.reasoning}};
    items.push_back({{"type", "reasoning"},
                     {"id", "rs_" + random_hex(12)},
                     {"summary", Json::array({summary})},
                     {"encrypted_content", "signed"}});
  }
  if (!turn.text.empty()) {
    const Json part{{"type", "output_text"}, {"text", turn.text}, {"annotations", Json::array()}};
    items.push_back({{"type", "message"},
                     {"id", "msg_" + random_hex(12)},
                     {"status", "completed"},
                     {"role", "assistant"},
                     {"content", Json::array({part})}});
  }
  for (const ToolCall& call : turn.calls) items.push_back(write_call(call));
  return items;
}

Json write_input(const Turn& turn) {
  Json items = Json::array();
  for (const ToolResult& result : turn.results) {
    items.push_back(
        {{"type", "function_call_output"}, {"call_id", result.call_id}, {"output", result.text}});
  }
  if (!turn.text.empty()) items.push_back({{"role", "user"}, {"content", turn.text}});
  return items;
}

// The events from an item's start to its end.
std::vector<Json> events_of_item(const Json& item) {
  Json opening = item;
  std::vector<Json> events(1);
  const auto add = [&](const std::string& type, Json fields) {
    fields.update({{"type", "response." + type}, {"item_id", item["id"]}});
    events.push_back(std::move(fields));
  };
  if (item.contains("content")) {
    const Json part = std::exchange(opening["content"], Json::array())[0];
    Json empty = part;
    empty["text"] = "";
    add("content_part.added", {{"content_index", 0}, {"part", empty}});
    add("output_text.delta", {{"content_index", 0}, {"delta", part["text"]}});
    add("output_text.done", {{"content_index", 0}, {"text", part["text"]}});
    add("content_part.done", {{"content_index", 0}, {"part", part}});
  } else if (is_call(item)) {
    const std::string key = item.contains("input") ? "input" : "arguments";
    const std::string kind = text_member(item, "type") + "_" + key;
    add(kind + ".delta", {{"delta", std::exchange(opening[key], "")}});
    add(kind + ".done", {{key, item[key]}});
  }
  events.front() = {{"type", "response.output_item.added"}, {"item", opening}};
  events.push_back({{"type", "response.output_item.done"}, {"item", item}});
  return events;
}

class Responses : public Protocol {
 public:
  [[nodiscard]] std::string_view name() const override { return "responses"; }

  [[nodiscard]] std::optional<Route> route(std::string_view path) const override {
    path = wire::without_version(path);
    if (path == "/responses" || path == "/responses/compact") return Route();
    if (path == "/responses/input_tokens") return Route{.only_counts = true};
    return std::nullopt;
  }

  void sign(http::Headers& headers, const std::string& key) const override {
    if (!key.empty()) headers["authorization"] = "Bearer " + key;
  }

  Strings confine(Json& request) const override {
    Strings struck;
    // A stored prompt can hold tools, and a call in the background gives no usage.
    wire::strike_keys(request, {"prompt", "background", "plugins", "models"}, struck);
    strike_hosted_tools(request, struck);
    wire::strike_tools_if_none_is_left(request);
    for (Json& item : wire::elements_at(request, "input")) {
      strike_hosted_tools(item, struck);
      wire::strike_content(item, remote_content, struck);
    }
    return struck;
  }

  // A reply is several items, which make one turn.
  [[nodiscard]] std::vector<Turn> read_turns(const Json& request) const override {
    std::vector<Turn> turns;
    if (member(request, "input").is_string())
      turns.push_back({.text = text_member(request, "input")});
    for (const Json& item : wire::elements(member(request, "input"))) {
      const std::string role = text_member(item, "role");
      const bool by_model =
          role == "assistant" || is_call(item) || member(item, "type") == "reasoning";
      if (!by_model && role != "user" && !is_result(item)) continue;
      const bool is_second_message =
          role == "assistant" && !turns.empty() && !turns.back().text.empty();
      const bool joins = by_model && !turns.empty() && turns.back().by_model && !is_second_message;
      if (!joins) turns.push_back({.by_model = by_model});
      read_item(item, turns.back());
    }
    return turns;
  }

  void read_response(const Json& response, Reply& reply) const override {
    // A compaction's output is the history, and nothing that the model has said just now.
    if (member(response, "object") != "response.compaction") {
      for (const Json& item : wire::elements(member(response, "output")))
        read_output_item(item, reply);
    }
    if (member(response, "output").is_array()) reply.turn.as_sent = response["output"];
    read_ending(response, reply);
  }

  void read_event(const Json& event, Reply& reply) const override {
    const std::string type = text_member(event, "type");
    const Json& response = member(event, "response");
    if (type == "response.output_item.done") {
      read_output_item(member(event, "item"), reply);
    } else if (type == "response.completed" || type == "response.incomplete") {
      const Turn& turn = reply.turn;
      if (turn.text.empty() && turn.reasoning.empty() && turn.calls.empty())
        read_response(response, reply);
      read_ending(response, reply);
      reply.ended = true;
    } else if (type == "response.failed") {
      read_ending(response, reply);
      wire::read_error(response, reply);
    } else if (type == "error" && !event.contains("error")) {
      wire::read_error({{"error", event}}, reply);
    }
  }

  [[nodiscard]] Json write_error(int status, std::string_view message) const override {
    return wire::openai_error(status, message);
  }

  [[nodiscard]] std::string call_path(const std::string& /*model*/) const override {
    return "/v1/responses";
  }

  [[nodiscard]] Json write_request(const std::string& model,
                                   const Dialogue& dialogue) const override {
    Json request{{"model", model}, {"store", false}, {"input", Json::array()}};
    if (dialogue.most_output_tokens) request["max_output_tokens"] = *dialogue.most_output_tokens;
    if (!dialogue.system.empty()) request["instructions"] = dialogue.system;
    for (const ToolDefinition& tool : dialogue.tools) {
      request["tools"].push_back({{"type", "function"},
                                  {"name", tool.name},
                                  {"description", tool.description},
                                  {"parameters", tool.parameters},
                                  {"strict", false}});
    }
    for (const Turn& turn : dialogue.turns) {
      for (Json& item : turn.by_model ? write_output(turn) : write_input(turn)) {
        request["input"].push_back(std::move(item));
      }
    }
    return request;
  }

  [[nodiscard]] Json write_response(const Reply& reply,
                                    std::int64_t reasoning_tokens) const override {
    Json response{{"id", "resp_" + random_hex(12)},
                  {"object", "response"},
                  {"created_at", std::time(nullptr)},
                  {"status", "completed"},
                  {"model", reply.model},
                  {"output", write_output(reply.turn)}};
    if (reply.stop != Reply::Stop::finished) {
      response["status"] = "incomplete";
      response["incomplete_details"]["reason"] =
          reply.stop == Reply::Stop::refusal ? "content_filter" : "max_output_tokens";
    }
    if (!reply.usage) return response;
    const Usage& usage = *reply.usage;
    response["usage"] = {
        {"input_tokens", usage.prompt_tokens()},
        {"input_tokens_details",
         {{"cached_tokens", usage.cache_read}, {"cache_write_tokens", usage.cache_write}}},
        {"output_tokens", usage.output},
        {"output_tokens_details", {{"reasoning_tokens", reasoning_tokens}}},
        {"total_tokens", usage.tokens()}};
    if (reply.usd) response["usage"]["cost"] = *reply.usd;
    return response;
  }

  [[nodiscard]] Strings write_stream(const Json& response, const Json& /*request*/) const override {
    Strings events;
    const auto send = [&](Json event) {
      event["sequence_number"] = events.size();
      events.push_back(wire::named_event(event));
    };
    Json opening = response;
    opening.update({{"status", "in_progress"},
                    {"output", Json::array()},
                    {"incomplete_details", nullptr},
                    {"usage", nullptr}});
    send({{"type", "response.created"}, {"response", opening}});
    for (std::size_t index = 0; index < response["output"].size(); ++index) {
      for (Json& event : events_of_item(response["output"][index])) {
        event["output_index"] = index;
        send(std::move(event));
      }
    }
    send({{"type", "response." + text_member(response, "status")}, {"response", response}});
    return events;
  }
};

}  // namespace
}  // namespace responses

const Protocol& responses_protocol() {
  static const responses::Responses protocol;
  return protocol;
}

}  // namespace proctor
