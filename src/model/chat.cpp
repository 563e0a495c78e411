// OpenAI's Chat Completions protocol, which most other servers speak too.
#include <algorithm>
#include <ctime>

#include "base/digest.hpp"
#include "model/protocol.hpp"
#include "model/wire.hpp"

namespace proctor {
namespace chat {
namespace {

std::string hosted_tool(const Json& tool) {
  const std::string type = text_member(tool, "type");
  // Routers pass on other protocols' tools, which have no type.
  if (type.empty()) return tool.contains("function") ? "" : "untyped";
  return type == "function" || type == "custom" ? "" : type;
}

std::string remote_content(const Json& part) {
  const Json& image = member(part, "image_url");
  if (wire::is_remote_address(image.is_object() ? member(image, "url") : image)) return "image_url";
  return text_member(member(part, "file"), "file_data").starts_with("http") ? "file_data" : "";
}

// In a stream, a piece with a new id starts a call, and one with none adds to the call at `index`.
ToolCall& call_for(const Json& piece, std::vector<ToolCall>& calls) {
  const std::string id = text_member(piece, "id");
  const auto index = static_cast<std::size_t>(integer_member(piece, "index"));
  if (!calls.empty() && !id.empty() && calls.back().id == id) return calls.back();
  if (!id.empty() || !piece.contains("index") || index >= calls.size()) {
    return calls.emplace_back(ToolCall{.id = id});
  }
  return calls[index];
}

// A whole message, or the next piece of one.
void read_message(const Json& message, Turn& turn) {
  turn.text += wire::text_in(member(message, "content")) + text_member(message, "refusal");
  const std::string reasoning = text_member(message, "reasoning_content");
  turn.reasoning += reasoning.empty() ? text_member(message, "reasoning") : reasoning;
  for (const Json& piece : wire::elements(member(message, "tool_calls"))) {
    ToolCall& call = call_for(piece, turn.calls);
    const bool is_custom = member(piece, "custom").is_object();
    const Json& tool = member(piece, is_custom ? "custom" : "function");
    if (call.name.empty()) call.name = text_member(tool, "name");
    const Json& input = member(tool, is_custom ? "input" : "arguments");
    if (input.is_string()) wire::add_input(call, input.get_ref<const std::string&>());
    if (input.is_object()) call.input = input;
  }
}

void read_usage(const Json& usage, Reply& reply) {
  wire::read_reported_cost(usage, reply);
  if (!member(usage, "prompt_tokens").is_number_integer()) return;
  const Json& details = member(usage, "prompt_tokens_details");
  const std::int64_t prompt = wire::token_count(usage, "prompt_tokens");
  const std::int64_t written = std::max(wire::token_count(details, "cache_write_tokens"),
                                        wire::token_count(usage, "cache_creation_input_tokens"));
  // Some servers count reasoning in the total alone.
  const std::int64_t output = std::max(wire::token_count(usage, "completion_tokens"),
                                       wire::token_count(usage, "total_tokens") - prompt);
  reply.usage = wire::usage_within_prompt(prompt, wire::token_count(details, "cached_tokens"),
                                          written, output);
}

// `key` is where a choice has its message.
void read_completion(const Json& completion, std::string_view key, Reply& reply) {
  if (const std::string model = text_member(completion, "model"); !model.empty())
    reply.model = model;
  read_usage(member(completion, "usage"), reply);
  for (const Json& choice : wire::elements(member(completion, "choices"))) {
    if (integer_member(choice, "index") != 0) continue;
    read_message(member(choice, key), reply.turn);
    const std::string reason = text_member(choice, "finish_reason");
    if (reason == "length") reply.stop = Reply::Stop::length;
    if (reason == "content_filter" || !text_member(member(choice, key), "refusal").empty()) {
      reply.stop = Reply::Stop::refusal;
    }
    if (reason.empty()) continue;
    reply.stop_reason = reason;
    reply.ended = true;
  }
}

// Servers send empty fields that they will not take back, and their templates want some content.
Json fit_to_send_back(const Json& message) {
  Json kept{{"role", "assistant"}, {"content", ""}};
  for (const auto& [key, value] : message.items()) {
    if (!value.empty()) kept[key] = value;
  }
  return kept;
}

Json write_message(const Turn& turn) {
  if (!turn.as_sent.is_null()) return turn.as_sent;
  Json message{{"role", "assistant"}, {"content", turn.text}};
  if (!turn.reasoning.empty()) message["reasoning_content"] = turn.reasoning;
  for (const ToolCall& call : turn.calls) {
    message["tool_calls"].push_back(
        {{"id", call.id},
         {"type", "function"},
         {"function", {{"name", call.name}, {"arguments", wire::input_as_text(call)}}}});
  }
  return message;
}

std::string write_stop(const Reply& reply) {
  if (reply.stop == Reply::Stop::refusal) return "content_filter";
  if (reply.stop == Reply::Stop::length) return "length";
  return reply.turn.calls.empty() ? "stop" : "tool_calls";
}

class Chat : public Protocol {
 public:
  [[nodiscard]] std::string_view name() const override { return "chat"; }

  [[nodiscard]] std::optional<Route> route(std::string_view path) const override {
    if (wire::without_version(path) == "/chat/completions") return Route();
    return std::nullopt;
  }

  void sign(http::Headers& headers, const std::string& key) const override {
    if (!key.empty()) headers["authorization"] = "Bearer " + key;
  }

  Strings confine(Json& request) const override {
    Strings struck;
    // After the first, these are other vendors' and routers' ways to search, or to change model.
    wire::strike_keys(request,
                      {"web_search_options", "search_parameters", "enable_search", "data_sources",
                       "plugins", "models", "fallbacks"},
                      struck);
    wire::strike_elements(request, "tools", hosted_tool, struck);
    wire::strike_tools_if_none_is_left(request);
    for (Json& message : wire::elements_at(request, "messages")) {
      wire::strike_content(message, remote_content, struck);
    }
    if (member(request, "stream") == true) {
      Json& options = request["stream_options"];
      if (!options.is_object()) options = Json::object();
      options["include_usage"] = true;
    }
    return struck;
  }

  [[nodiscard]] std::vector<Turn> read_turns(const Json& request) const override {
    std::vector<Turn> turns;
    for (const Json& message : wire::elements(member(request, "messages"))) {
      const std::string role = text_member(message, "role");
      if (role == "tool") {
        turns.emplace_back().results.push_back({.call_id = text_member(message, "tool_call_id"),
                                                .text = wire::text_in(member(message, "content"))});
      } else if (role == "user" || role == "assistant") {
        read_message(message, turns.emplace_back(Turn{.by_model = role == "assistant"}));
      }
    }
    return turns;
  }

  void read_response(const Json& response, Reply& reply) const override {
    read_completion(response, "message", reply);
    const std::span<const Json> choices = wire::elements(member(response, "choices"));
    if (!choices.empty() && member(choices.front(), "message").is_object()) {
      reply.turn.as_sent = fit_to_send_back(choices.front()["message"]);
    }
  }

  void read_event(const Json& event, Reply& reply) const override {
    if (event == "[DONE]") reply.ended = true;
    read_completion(event, "delta", reply);
  }

  [[nodiscard]] Json write_error(int status, std::string_view message) const override {
    return wire::openai_error(status, message);
  }

  [[nodiscard]] std::string call_path(const std::string& /*model*/) const override {
    return "/v1/chat/completions";
  }

  [[nodiscard]] Json write_request(const std::string& model,
                                   const Dialogue& dialogue) const override {
    Json messages = Json::array();
    const auto say = [&](const char* role, const std::string& text) {
      if (!text.empty()) messages.push_back({{"role", role}, {"content", text}});
    };
    say("system", dialogue.system);
    for (const Turn& turn : dialogue.turns) {
      for (const ToolResult& result : turn.results) {
        messages.push_back(
            {{"role", "tool"}, {"tool_call_id", result.call_id}, {"content", result.text}});
      }
      if (turn.by_model) {
        messages.push_back(write_message(turn));
      } else {
        say("user", turn.text);
      }
    }
    Json request{{"model", model}, {"messages", std::move(messages)}};
    if (dialogue.most_output_tokens)
      request["max_completion_tokens"] = *dialogue.most_output_tokens;
    for (const ToolDefinition& tool : dialogue.tools) {
      const Json function{
          {"name", tool.name}, {"description", tool.description}, {"parameters", tool.parameters}};
      request["tools"].push_back({{"type", "function"}, {"function", function}});
    }
    return request;
  }

  [[nodiscard]] Json write_response(const Reply& reply,
                                    std::int64_t reasoning_tokens) const override {
    const Json choice{
        {"index", 0}, {"message", write_message(reply.turn)}, {"finish_reason", write_stop(reply)}};
    Json response{{"id", "chatcmpl-" + random_hex(12)},
                  {"object", "chat.completion"},
                  {"created", std::time(nullptr)},
                  {"model", reply.model},
                  {"choices", Json::array({choice})}};
    if (!reply.usage) return response;
    const Usage& usage = *reply.usage;
    response["usage"] = {
        {"prompt_tokens", usage.prompt_tokens()},
        {"prompt_tokens_details",
         {{"cached_tokens", usage.cache_read}, {"cache_write_tokens", usage.cache_write}}},
        {"completion_tokens", usage.output},
        {"completion_tokens_details", {{"reasoning_tokens", reasoning_tokens}}},
        {"total_tokens", usage.tokens()}};
    if (reply.usd) response["usage"]["cost"] = *reply.usd;
    return response;
  }

  [[nodiscard]] Strings write_stream(const Json& response, const Json& request) const override {
    Json chunk = response;
    chunk["object"] = "chat.completion.chunk";
    chunk.erase("usage");
    Strings events;
    const auto send = [&](const Json& delta, const Json& reason) {
      chunk["choices"][0] = {{"index", 0}, {"delta", delta}, {"finish_reason", reason}};
      events.push_back(wire::bare_event(json_line(chunk)));
    };
    const Json& choice = response["choices"][0];
    Json message = choice["message"];
    int index = 0;
    for (Json& call : wire::elements_at(message, "tool_calls")) call["index"] = index++;
    send(message, nullptr);
    send(Json::object(), choice["finish_reason"]);
    if (member(member(request, "stream_options"), "include_usage") == true &&
        response.contains("usage")) {
      chunk.update({{"choices", Json::array()}, {"usage", response["usage"]}});
      events.push_back(wire::bare_event(json_line(chunk)));
    }
    events.push_back(wire::bare_event("[DONE]"));
    return events;
  }
};

}  // namespace
}  // namespace chat

const Protocol& chat_protocol() {
  static const chat::Chat protocol;
  return protocol;
}

}  // namespace proctor
