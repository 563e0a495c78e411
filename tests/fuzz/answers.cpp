// JSON paths, JSON schemas, and the JSON within an answer.

#include "answer/answer.hpp"
#include "answer/embedded_json.hpp"
#include "answer/json_path.hpp"
#include "answer/schema.hpp"
#include "base/unicode.hpp"
#include "fuzzing.hpp"

namespace proctor {
namespace {

bool holds(const AnswerRules& rules, std::string_view answer) {
  const RuleResult result = check_answer(rules, answer).at(0);
  REQUIRE(result.holds == result.message.empty());
  REQUIRE(printable(result.name + result.message) == result.name + result.message);
  REQUIRE(!result.holds || vet_answer_rules(rules));
  return result.holds;
}

void paths(std::string_view text) {
  const auto [written, answer] = halves(text);
  if (written.empty()) return;
  const auto path = parse_json_path(written);
  AnswerRules rules{.json_path = written};
  const auto json = parse_json(answer);
  if (!path) {
    REQUIRE(!holds(rules, answer));
    return;
  }
  std::string again = "$";
  for (const JsonStep& step : *path) again += step_text(step);
  REQUIRE(parse_json_path(again).value_or(JsonPath()) == *path);
  if (!json) return;
  const auto found = value_at(*json, *path);
  if (found) rules.equals = **found;
  REQUIRE(holds(rules, answer) == found.has_value());
}

void schemas(std::string_view text) {
  const auto [written, answer] = halves(text);
  const Json document = parse_json(written).value_or(Json());
  if (document.is_null()) return;
  const bool fits = holds({.json_schema = document}, answer);
  // Wrapping a schema moves what it refers to, and adds to its depth.
  if (!read_schema(document) || document.dump().contains("\"$") || written.size() > 400 ||
      !embedded_json(answer))
    return;
  REQUIRE(holds({.json_schema = {{"not", document}}}, answer) != fits);
  REQUIRE(!holds({.json_schema = {{"oneOf", Json::array({document, document})}}}, answer));
}

void values(std::string_view text) {
  const auto value = parse_json(text.substr(0, 400));
  if (!value) return;
  const std::string line = json_line(*value);
  REQUIRE(holds({.json_schema = {{"const", *value}}}, line));
  REQUIRE(!holds({.json_schema = {{"uniqueItems", true}}}, fmt::format("[{0}, 1, {0}]", line)));
  if (value->is_number() && value->get<double>() > 0)
    REQUIRE(holds({.json_schema = {{"multipleOf", *value}}}, line));
}

void fenced_blocks(std::string_view text) {
  const std::string answer(text);
  const auto json = embedded_json(answer);
  const auto whole = parse_json(answer);
  if (whole) REQUIRE(json && *json == *whole);
  if (!json) return;
  const std::string block = "```json\n" + json_document(*json) + "```\n";
  const auto again = embedded_json("It is:\n" + block);
  REQUIRE(again && *again == *json);
  // A second candidate is never chosen, nor passed over.
  REQUIRE(!embedded_json(block + (whole ? block : answer)));
}

}  // namespace

FUZZ_ONE_OF(paths, schemas, values, fenced_blocks)

}  // namespace proctor
