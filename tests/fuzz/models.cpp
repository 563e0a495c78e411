// What the gateway reads from clients and providers, the other parsers of model, and a
// judge's.
#include <algorithm>

#include "fuzzing.hpp"
#include "grade/judge_brief.hpp"
#include "grade/judge_reply.hpp"
#include "model/prices.hpp"
#include "model/rate_limits.hpp"
#include "model/recorder.hpp"
#include "model/redactor.hpp"
#include "model/reply_reader.hpp"
#include "model/screening.hpp"

namespace proctor {
namespace {

void reply_in(const Protocol& protocol, const char* type, std::string_view text) {
  const http::ResponseHead head{.status = 200, .headers = {{"content-type", type}}};
  ReplyReader whole(protocol, head);
  ReplyReader cut(protocol, head);
  whole.feed(text);
  in_pieces(text, [&](std::string_view piece) { cut.feed(piece); });
  const Reply one = whole.finish();
  const Reply other = cut.finish();
  REQUIRE(one.usage == other.usage && one.ended == other.ended && one.model == other.model &&
          one.stop == other.stop && one.error == other.error && one.turn.text == other.turn.text);
  const Usage usage = one.usage.value_or(Usage());
  REQUIRE(std::min({usage.input, usage.cache_read, usage.cache_write, usage.output}) >= 0);
  REQUIRE(usage.tokens() >= usage.output && one.usd.value_or(0) >= 0);
  // Whatever came can be sent back, and recorded.
  const Dialogue dialogue{.tools = {{.name = "run"}}, .turns = {one.turn, {.text = "On."}}};
  REQUIRE(json_line(protocol.write_request("m", dialogue)).contains("On."));
  TrafficRecorder recorder;
  recorder.note_reply(1, one, one.usd, 0);
  REQUIRE(recorder.trajectory().atif({})["steps"].size() == 1);
}

void replies(std::string_view text) {
  for (const Protocol* protocol : all_protocols()) {
    for (const char* type : {"text/event-stream", "application/json"})
      reply_in(*protocol, type, text);
  }
}

void requests(std::string_view text) {
  for (const Protocol* protocol : all_protocols()) {
    const ModelSettings settings{.name = "m"};
    const auto once = screen_request(
        {.method = "POST", .target = protocol->call_path("m"), .body = std::string(text)},
        *protocol, settings);
    if (!once) continue;
    // What goes upstream is JSON, and has nothing left to strip.
    const auto twice = screen_request(once->request, *protocol, settings);
    REQUIRE(twice && twice->stripped.empty() && twice->request.body == once->request.body);

    TrafficRecorder recorder;
    recorder.note_request(once->turns, {});
    const std::size_t steps = recorder.trajectory().steps().size();
    recorder.note_request(once->turns, {});
    REQUIRE(recorder.trajectory().steps().size() == steps);
  }
}

void secrets(std::string_view text) {
  const auto [secret, stream] = halves(text);
  Redactor redactor({secret});
  std::string safe;
  in_pieces(stream, [&](std::string_view piece) { safe += redactor.feed(piece); });
  safe += redactor.finish();
  REQUIRE(safe == (secret.size() < 8 ? stream : replace_all(stream, secret, "[redacted]")));
}

void delays(std::string_view text) {
  const auto [header, body] = halves(text);
  REQUIRE(advised_delay({{"retry-after", header}}, body).value_or(Duration()) >= Duration());
}

void marked_texts(std::string_view text) {
  for (const std::string& name : names_in_template(text)) REQUIRE(text.contains("${" + name + "}"));
  const std::string words = without_client_prompts(std::string(text));
  REQUIRE(text.contains('<') ? words.size() <= text.size() : words == trim(text));
}

void price_lists(std::string_view text) {
  for (const auto& [name, price] : read_litellm_prices(parse_json(text).value_or(Json()))) {
    const Result<double> usd = price.cost_of_call({.input = 300'000, .output = 1});
    REQUIRE(usd && *usd >= 0 && *usd <= price.most_for(300'001) * 1.001);
  }
}

void judge_replies(std::string_view text) {
  const RubricCheck rubric{.items = {{.name = "a"}, {.name = "b", .kind = "scaled", .scale = 5}}};
  const auto votes = read_judge_reply(text, rubric, "");
  if (!votes) return;
  REQUIRE(votes->size() == 2 && votes->back().score >= 0 && votes->back().score <= 1);
  REQUIRE(!read_judge_reply("It says: " + std::string(text), rubric, ""));
  REQUIRE(!read_judge_reply(text, rubric, text));
}

void judge_briefs(std::string_view text) {
  const std::string shortened = patch_within(text, 200);
  REQUIRE(text.size() <= 200 ? shortened == text : shortened.size() <= 300);
  const auto [name, words] = halves(text);
  const std::string scrubbed = without_names(words, {name});
  REQUIRE(lower_case(words).contains(name) || scrubbed == words);
}

}  // namespace

FUZZ_ONE_OF(replies, requests, secrets, delays, marked_texts, price_lists, judge_replies,
            judge_briefs)

}  // namespace proctor
