// Google's Gemini protocol. A request may spell its keys in camel case or with underscores.
#include <algorithm>
#include <map>

#include "base/digest.hpp"
#include "model/protocol.hpp"
#include "model/request_body.hpp"
#include "model/wire.hpp"

namespace proctor {
namespace gemini {
namespace {

const Json& either(const Json& object, std::string_view camel, std::string_view snake) {
  return member(object, object.contains(camel) ? camel : snake);
}

// One entry of `tools` can hold several kinds, each under its own key.
void strike_hosted_kinds(Json& tool, Strings& struck) {
  static const Strings run_by_client{"functionDeclarations", "function_declarations", "computerUse",
                                     "computer_use"};
  if (!tool.is_object()) return;
  for (const auto& [kind, settings] : tool.items()) {
    if (std::ranges::count(run_by_client, kind) > 0) continue;
    strike_out(settings);
    struck.push_back(kind);
  }
  if (!tool.empty() && std::ranges::all_of(tool, is_struck_out)) strike_out(tool);
}

// The provider takes a lone object for a list of one.
std::span<Json> one_or_many(Json& holder, const char* key) {
  return member(holder, key).is_object() ? std::span(&holder[key], 1)
                                         : wire::elements_at(holder, key);
}

std::string remote_content(const Json& part) {
  return either(part, "fileData", "file_data").is_null() ? "" : "fileData";
}

ToolResult read_result(const Json& result) {
  const Json& response = member(result, "response");
  const bool is_one_text =
      response.is_object() && response.size() == 1 && response.front().is_string();
  return {.call_id = text_member(result, "id"),
          .name = text_member(result, "name"),
          .text = is_one_text ? response.front().get<std::string>() : json_line(response),
          .failed = response.contains("error")};
}

// A whole turn, or the next piece of one.
void read_content(const Json& content, Turn& turn) {
  for (const Json& part : wire::elements(member(content, "parts"))) {
    const std::string text = text_member(part, "text");
    if (turn.by_model) {
      (member(part, "thought") == true ? turn.reasoning : turn.text) += text;
    } else {
      wire::add_paragraph(turn.text, text);
    }
    if (const Json& call = either(part, "functionCall", "function_call"); call.is_object()) {
      turn.calls.push_back({.id = text_member(call, "id"),
                            .name = text_member(call, "name"),
                            .input = member(call, "args")});
    }
    const Json& result = either(part, "functionResponse", "function_response");
    if (result.is_object()) turn.results.push_back(read_result(result));
  }
}

void read_stop(const std::string& reason, Reply& reply) {
  static const Strings refusals{
      "SAFETY", "RECITATION",   "BLOCKLIST",   "PROHIBITED_CONTENT",
      "SPII",   "IMAGE_SAFETY", "MODEL_ARMOR", "IMAGE_PROHIBITED_CONTENT"};
  if (reason.empty()) return;
  reply.stop_reason = reason;
  reply.ended = true;
  if (reason == "MAX_TOKENS") reply.stop = Reply::Stop::length;
  if (std::ranges::count(refusals, reason) > 0) reply.stop = Reply::Stop::refusal;
}

// Each event has the totals so far. Thoughts and the prompts of tools are counted apart.
void read_usage(const Json& usage, Reply& reply) {
  if (!member(usage, "promptTokenCount").is_number_integer()) return;
  const auto count = [&](const char* key) { return wire::token_count(usage, key); };
  reply.usage =
      wire::usage_within_prompt(count("promptTokenCount") + count("toolUsePromptTokenCount"),
                                count("cachedContentTokenCount"), 0,
                                count("candidatesTokenCount") + count("thoughtsTokenCount"));
}

Json write_content(const Turn& turn) {
  if (!turn.as_sent.is_null()) return {{"role", "model"}, {"parts", turn.as_sent}};
  Json parts = Json::array();
  if (!turn.reasoning.empty()) parts.push_back({{"text", turn.reasoning}, {"thought", true}});
  for (const ToolResult& result : turn.results) {
    Json written{{"name", result.name},
                 {"response", {{result.failed ? "error" : "output", result.text}}}};
    if (!result.call_id.empty()) written["id"] = result.call_id;
    parts.push_back({{"functionResponse", std::move(written)}});
  }
  if (!turn.text.empty()) parts.push_back({{"text", turn.text}});
  for (const ToolCall& call : turn.calls) {
    parts.push_back({{"functionCall", {{"name", call.name}, {"args", call.input}}},
                     {"thoughtSignature", "c2lnbmVk"}});
  }
  return {{"role", turn.by_model ? "model" : "user"}, {"parts", std::move(parts)}};
}

const char* write_stop(Reply::Stop stop) {
  if (stop == Reply::Stop::refusal) return "SAFETY";
  return stop == Reply::Stop::length ? "MAX_TOKENS" : "STOP";
}

class Gemini : public Protocol {
 public:
  [[nodiscard]] std::string_view name() const override { return "gemini"; }

  [[nodiscard]] std::optional<Route> route(std::string_view path) const override {
    const std::size_t colon = path.rfind(':');
    const std::string_view method = path.substr(colon + 1);
    Route route{.only_counts = method == "countTokens",
                .streamed = method == "streamGenerateContent"};
    if (!route.only_counts && !route.streamed && method != "generateContent") return std::nullopt;
    for (const std::string_view start : {"/v1/models/", "/v1beta/models/", "/v1alpha/models/"}) {
      if (!path.starts_with(start)) continue;
      route.model = path.substr(start.size(), colon - start.size());
      return route;
    }
    return std::nullopt;
  }

  void sign(http::Headers& headers, const std::string& key) const override {
    if (!key.empty()) headers["x-goog-api-key"] = key;
  }

  Strings confine(Json& request) const override {
    Strings struck;
    for (Json& tool : one_or_many(request, "tools")) strike_hosted_kinds(tool, struck);
    wire::strike_tools_if_none_is_left(request);
    for (Json& content : one_or_many(request, "contents")) {
      wire::strike_content(content, remote_content, struck);
    }
    return struck;
  }

  [[nodiscard]] std::vector<Turn> read_turns(const Json& request) const override {
    std::vector<Turn> turns;
    for (const Json& content : wire::elements(member(request, "contents"))) {
      read_content(content,
                   turns.emplace_back(Turn{.by_model = member(content, "role") == "model"}));
    }
    return turns;
  }

  void read_response(const Json& response, Reply& reply) const override {
    read_event(response, reply);
    const std::span<const Json> candidates = wire::elements(member(response, "candidates"));
    if (candidates.empty()) return;
    const Json& parts = member(member(candidates.front(), "content"), "parts");
    if (parts.is_array()) reply.turn.as_sent = parts;
  }

  void read_event(const Json& event, Reply& reply) const override {
    if (const std::string model = text_member(event, "modelVersion"); !model.empty())
      reply.model = model;
    read_usage(member(event, "usageMetadata"), reply);
    for (const Json& candidate : wire::elements(member(event, "candidates"))) {
      if (integer_member(candidate, "index") != 0) continue;
      read_content(member(candidate, "content"), reply.turn);
      read_stop(text_member(candidate, "finishReason"), reply);
    }
    const std::string blocked = text_member(member(event, "promptFeedback"), "blockReason");
    read_stop(blocked, reply);
    if (!blocked.empty()) reply.stop = Reply::Stop::refusal;
  }

  [[nodiscard]] Json write_error(int status, std::string_view message) const override {
    static const std::map<int, const char*> names{
        {400, "INVALID_ARGUMENT"}, {401, "UNAUTHENTICATED"},    {403, "PERMISSION_DENIED"},
        {404, "NOT_FOUND"},        {429, "RESOURCE_EXHAUSTED"}, {500, "INTERNAL"}};
    const char* name = names.contains(status) ? names.at(status) : "UNAVAILABLE";
    return {{"error", {{"code", status}, {"message", message}, {"status", name}}}};
  }

  [[nodiscard]] std::string call_path(const std::string& model) const override {
    return "/v1beta/models/" + model + ":generateContent";
  }

  [[nodiscard]] Json write_request(const std::string& /*model*/,
                                   const Dialogue& dialogue) const override {
    Json request{{"contents", Json::array()}};
    if (dialogue.most_output_tokens) {
      request["generationConfig"]["maxOutputTokens"] = *dialogue.most_output_tokens;
    }
    if (!dialogue.system.empty())
      request["systemInstruction"]["parts"][0]["text"] = dialogue.system;
    for (const ToolDefinition& tool : dialogue.tools) {
      request["tools"][0]["functionDeclarations"].push_back(
          {{"name", tool.name},
           {"description", tool.description},
           {"parametersJsonSchema", tool.parameters}});
    }
    for (const Turn& turn : dialogue.turns) request["contents"].push_back(write_content(turn));
    return request;
  }

  [[nodiscard]] Json write_response(const Reply& reply,
                                    std::int64_t reasoning_tokens) const override {
    const Json candidate{{"index", 0},
                         {"content", write_content(reply.turn)},
                         {"finishReason", write_stop(reply.stop)}};
    Json response{{"responseId", random_hex(12)},
                  {"modelVersion", reply.model},
                  {"candidates", Json::array({candidate})}};
    if (!reply.usage) return response;
    // The protocol has no count of writes to the cache, so they are plain input.
    const Usage& usage = *reply.usage;
    response["usageMetadata"] = {{"promptTokenCount", usage.prompt_tokens()},
                                 {"cachedContentTokenCount", usage.cache_read},
                                 {"candidatesTokenCount", usage.output - reasoning_tokens},
                                 {"thoughtsTokenCount", reasoning_tokens},
                                 {"totalTokenCount", usage.tokens()}};
    return response;
  }

  [[nodiscard]] Strings write_stream(const Json& response, const Json& /*request*/) const override {
    return {wire::bare_event(json_line(response))};
  }
};

}  // namespace
}  // namespace gemini

const Protocol& gemini_protocol() {
  static const gemini::Gemini protocol;
  return protocol;
}

}  // namespace proctor
