#include "answer/answer.hpp"

#include <cmath>

#include <fmt/format.h>

#include "answer/embedded_json.hpp"
#include "answer/json_path.hpp"
#include "answer/likeness.hpp"
#include "answer/pattern.hpp"
#include "answer/schema.hpp"
#include "answer/values.hpp"
#include "base/unicode.hpp"

namespace proctor {
namespace {

// Why a rule does not hold, or nothing if it does. The error is that it could not be applied.
using Objection = Result<std::optional<std::string>>;

template <typename T>
Result<> vetted_at(const Place& place, const Result<T>& compiled) {
  if (compiled) return {};
  return bad_input(place, compiled.error().cause, compiled.error().remedy);
}

Objection unless_found(bool found, std::string_view answer, std::string_view otherwise) {
  if (found) return std::nullopt;
  return std::string(trim(answer).empty() ? "the answer is empty" : otherwise);
}

Objection against_pattern(const std::string& pattern, std::string_view answer) {
  return unless_found(TRY(SearchPattern::compile(pattern)).is_found_in(answer), answer,
                      "nothing in the answer matches");
}

Objection against_text(const std::string& text, bool is_wanted, const AnswerRules& rules,
                       std::string_view answer) {
  const std::string plain = TRY(normalised_text(answer, rules.normalise));
  if (plain.contains(TRY(normalised_text(text, rules.normalise))) == is_wanted) return std::nullopt;
  return unless_found(false, answer,
                      is_wanted ? "the answer lacks this text" : "the answer has this text");
}

Result<double> nearness_to(const ExpectedText& expected, const Strings& steps,
                           std::string_view answer) {
  const std::string given = TRY(normalised_text(answer, steps));
  const std::string wanted = TRY(normalised_text(expected.text, steps));
  if (expected.similarity) return edit_similarity(given, wanted);
  if (expected.word_overlap) return word_overlap(given, wanted);
  return given == wanted ? 1 : 0;
}

Objection against_number(const ExpectedNumber& expected, bool alone, std::string_view answer) {
  const std::optional<double> found = alone ? sole_number(answer) : first_number(answer);
  if (!found) return alone ? "the answer is not a number" : "the answer has no number";
  const auto rounded = [&](double number) {
    return expected.digits ? to_significant_digits(number, *expected.digits) : number;
  };
  const double wanted = rounded(expected.value);
  const double allowed =
      std::max(expected.tolerance, expected.relative_tolerance * std::abs(wanted));
  if (std::abs(rounded(*found) - wanted) <= allowed) return std::nullopt;
  return fmt::format("it is {}", *found);
}

Result<Json> json_of(const AnswerRules& rules, std::string_view answer) {
  if (!rules.alone) return embedded_json(answer);
  Result<Json> json = parse_json(answer);
  if (json) return json;
  return failure("the answer must be JSON and nothing else, and " + json.error().cause);
}

Objection against_schema(const AnswerRules& rules, const Result<Json>& json) {
  if (!json) return Failure(json.error());
  return first_violation(TRY(read_schema(rules.json_schema)), *json);
}

Objection against_path(const AnswerRules& rules, const Result<Json>& json) {
  if (!json) return Failure(json.error());
  const Json& found = *TRY(value_at(*json, TRY(parse_json_path(rules.json_path))));
  if (!rules.fits.is_null()) return first_violation(TRY(read_schema(rules.fits)), found);
  if (std::is_eq(compare_values(found, rules.equals))) return std::nullopt;
  return "it is " + brief_json(found);
}

RuleResult result_of(const std::string& name, const Objection& objection) {
  const std::optional<std::string> reason = objection ? *objection : objection.error().cause;
  return {.name = printable(name), .holds = !reason, .message = printable(reason.value_or(""))};
}

RuleResult result_for_whole(const ExpectedText& expected, const Strings& steps,
                            std::string_view answer) {
  const std::optional<double> least =
      expected.similarity ? expected.similarity : expected.word_overlap;
  const std::string name = (least ? "is near " : "is ") + brief_json(expected.text);
  const Result<double> nearness = nearness_to(expected, steps, answer);
  if (!nearness) return result_of(name, Failure(nearness.error()));
  const std::string otherwise =
      least ? fmt::format("it scores {:.3f}, and must score {}", *nearness, *least)
            : "the answer is another text";
  RuleResult result =
      result_of(name, unless_found(*nearness >= least.value_or(1), answer, otherwise));
  result.score = *nearness;
  return result;
}

std::string name_of_path_rule(const AnswerRules& rules) {
  const std::string path = shortened(rules.json_path);
  if (rules.fits.is_null()) return path + " equals " + brief_json(rules.equals);
  return rules.fits.empty() ? path + " exists" : path + " fits " + brief_json(rules.fits);
}

}  // namespace

Result<> vet_answer_rules(const AnswerRules& rules) {
  for (const std::string& pattern : rules.matches)
    TRY(vetted_at(rules.matches_place, SearchPattern::compile(pattern)));
  if (!rules.json_schema.is_null())
    TRY(vetted_at(rules.schema_place, read_schema(rules.json_schema)));
  if (!rules.fits.is_null()) TRY(vetted_at(rules.fits_place, read_schema(rules.fits)));
  TRY(vetted_at(rules.normalise_place, normalised_text("", rules.normalise)));
  if (!rules.json_path.empty()) TRY(vetted_at(rules.path_place, parse_json_path(rules.json_path)));
  return {};
}

std::vector<RuleResult> check_answer(const AnswerRules& rules, std::string_view answer) {
  std::vector<RuleResult> results;
  results.reserve(rules.matches.size() + rules.contains.size() + rules.lacks.size() + 4);
  for (const std::string& pattern : rules.matches)
    results.push_back(result_of(fmt::format("matches /{}/", shortened(pattern)),
                                against_pattern(pattern, answer)));
  for (const std::string& text : rules.contains)
    results.push_back(
        result_of("contains " + brief_json(text), against_text(text, true, rules, answer)));
  for (const std::string& text : rules.lacks)
    results.push_back(
        result_of("lacks " + brief_json(text), against_text(text, false, rules, answer)));
  if (rules.is) results.push_back(result_for_whole(*rules.is, rules.normalise, answer));
  if (rules.number)
    results.push_back(result_of(fmt::format("is the number {}", rules.number->value),
                                against_number(*rules.number, rules.alone, answer)));
  if (rules.json_schema.is_null() && rules.json_path.empty()) return results;

  const Result<Json> json = json_of(rules, answer);
  if (!rules.json_schema.is_null())
    results.push_back(result_of("fits the schema", against_schema(rules, json)));
  if (!rules.json_path.empty())
    results.push_back(result_of(name_of_path_rule(rules), against_path(rules, json)));
  return results;
}

}  // namespace proctor
