#include "formats/agentclash_rules.hpp"

#include <fmt/format.h>

#include "answer/likeness.hpp"

namespace proctor::agentclash {
namespace {

struct TextValidator {
  Settings own;
  Settings config;
  std::string expected;

  [[nodiscard]] Failure mistake(std::string_view what) const {
    return bad_input(own.place("expected_from"),
                     fmt::format("the validator \"{}\" expects {}", own.text("key"), what),
                     "mend what expected_from names");
  }
  [[nodiscard]] Result<Json> expected_json() const {
    Result<Json> json = parse_json(expected);
    if (!json) return mistake("text that is not JSON");
    return json;
  }
};

// A schema goes as JSON text, since TOML has no null.
Json fitting(const std::string& path, const Json& schema) {
  return {{"json_path", path}, {"fits", json_line(schema)}, {"alone", true}};
}

Json equalling(const std::string& path, const Json& value) {
  if (value.is_null() || value.is_structured()) return fitting(path, {{"const", value}});
  return {{"json_path", path}, {"equals", value}, {"alone", true}};
}

Json any_text() { return {{"matches", "^"}}; }

Json containing(const std::string& text) {
  return text.empty() ? any_text() : Json{{"contains", text}};
}

// Within a text, or among the items of an array.
Json schema_for_containing(const Json& value) {
  Json as_item{{"type", "array"}, {"contains", {{"const", value}}}};
  if (!value.is_string()) return as_item;
  std::string pattern;
  for (const char character : value.get<std::string>()) {
    if (std::string_view(R"(\^$.|?*+()[]{})").contains(character)) pattern += '\\';
    pattern += character;
  }
  return {{"anyOf", Json::array({as_item, {{"type", "string"}, {"pattern", pattern}}})}};
}

Result<Json> path_rules(const TextValidator& validator) {
  if (trim(validator.expected).starts_with('$'))
    return fitting(std::string(trim(validator.expected)), Json::object());
  const Json wanted = TRY(validator.expected_json());
  const std::string path = text_member(wanted, "path");
  const Json& value = member(wanted, "value");
  std::string comparator = text_member(wanted, "comparator");
  if (comparator.empty()) comparator = value.is_null() ? "exists" : "equals";
  if (path.empty()) return validator.mistake("no path");
  if (comparator == "exists") return fitting(path, Json::object());
  if (comparator == "equals") return equalling(path, value);
  if (comparator == "contains") return fitting(path, schema_for_containing(value));
  if (comparator != "greater_than" && comparator != "less_than")
    return validator.mistake(fmt::format("the unknown comparator \"{}\"", comparator));
  const char* bound = comparator == "less_than" ? "exclusiveMaximum" : "exclusiveMinimum";
  return fitting(path, {{"type", "number"}, {bound, value}});
}

Result<Json> schema_rules(const TextValidator& validator) {
  const Json schema = validator.config.has("schema") ? validator.config.values().at("schema")
                                                     : TRY(validator.expected_json());
  if (!schema.is_object()) return validator.mistake("a schema that is not a JSON object");
  return Json{{"json_schema", json_line(schema)}, {"alone", true}};
}

Result<Json> boolean_rules(const TextValidator& validator) {
  const std::string word = lower_case(trim(validator.expected));
  for (const std::string_view words : {"true|1|yes", "false|0|no"}) {
    if (std::ranges::count(split(words, '|'), word) > 0)
      return Json{{"matches", fmt::format(R"((?i)^\s*({})\s*$)", words)}};
  }
  return validator.mistake("neither true nor false");
}

Result<Json> number_rules(const TextValidator& validator) {
  const Settings& config = validator.config;
  config.allow_only({"absolute_tolerance", "relative_tolerance", "extract_number",
                     "significant_digits", "tolerance_mode", "tolerance"});
  const bool extracts = config.flag("extract_number", false);
  const auto number = (extracts ? first_number : sole_number)(validator.expected);
  if (!number) return validator.mistake("text that is not a number");
  Json rules{{"number", *number}, {"alone", !extracts}};
  if (config.has("tolerance") || config.has("tolerance_mode")) {
    const std::string mode = config.choice("tolerance_mode", {"absolute", "relative"}, "relative");
    rules[mode == "absolute" ? "tolerance" : "relative_tolerance"] =
        config.number("tolerance", 0.001);
  }
  if (config.has("absolute_tolerance")) rules["tolerance"] = config.number("absolute_tolerance", 0);
  if (config.has("relative_tolerance"))
    rules["relative_tolerance"] = config.number("relative_tolerance", 0);
  if (const auto digits = config.integer("significant_digits", 1, 17)) rules["digits"] = *digits;
  return rules;
}

Json being(const std::string& text, const Strings& steps) {
  Json rules{{"is", text}};
  if (!steps.empty()) rules["normalise"] = steps;
  return rules;
}

Result<Json> fuzzy_rules(const TextValidator& validator) {
  const Settings& config = validator.config;
  config.allow_only({"threshold", "case_insensitive", "normalize"});
  Strings steps;
  if (config.flag("normalize", false)) steps = {"trim", "collapse_whitespace"};
  if (config.flag("case_insensitive", false)) steps.emplace_back("lowercase");
  Json rules = being(validator.expected, steps);
  rules["similarity"] = config.number("threshold", 0.8);
  return rules;
}

Result<Json> normalised_rules(const TextValidator& validator) {
  const Settings& config = validator.config;
  config.allow_only({"pipeline", "normalizations"});
  const Strings steps = config.texts(config.has("pipeline") ? "pipeline" : "normalizations");
  return being(validator.expected,
               steps.empty() ? Strings{"trim", "lowercase", "collapse_whitespace"} : steps);
}

Result<Json> overlap_rules(const TextValidator& validator) {
  const Settings& config = validator.config;
  config.allow_only({"threshold", "normalize", "remove_articles", "remove_punctuation"});
  Strings steps;
  if (config.flag("normalize", false)) steps.emplace_back("lowercase");
  if (config.flag("remove_punctuation", false)) steps.emplace_back("strip_punctuation");
  if (config.flag("remove_articles", false)) steps.emplace_back("remove_articles");
  Json rules = being(validator.expected, steps);
  rules["word_overlap"] = config.number("threshold", 0.5);
  return rules;
}

Result<Json> file_content_rules(const TextValidator& validator) {
  const std::string mode = validator.config.choice(
      "match_mode", {"contains", "exact", "regex", "not_contains", "json_equal"}, "contains");
  if (mode == "regex") return Json{{"matches", validator.expected}};
  if (mode == "json_equal") return equalling("$", TRY(validator.expected_json()));
  const char* text_rule = mode == "contains" ? "contains" : "lacks";
  Json rules{{mode == "exact" ? "is" : text_rule, validator.expected}};
  if (validator.config.flag("ignore_whitespace", false)) rules["normalise"] = "collapse_whitespace";
  return rules;
}

Result<Json> postcondition_rules(const TextValidator& validator) {
  const Settings& config = validator.config;
  config.allow_only({"condition", "value", "json_path"});
  const std::string condition = config.choice(
      "condition", {"contains", "not_contains", "regex_match", "json_path_match", "equals"});
  const Json& value = member(config.values(), "value");
  if (condition == "json_path_match") return equalling(config.required_text("json_path"), value);
  if (condition == "equals") return value.is_string() ? Json{{"is", value}} : equalling("$", value);
  if (condition == "contains") return containing(config.text("value"));
  return Json{{condition == "regex_match" ? "matches" : "lacks", config.text("value")}};
}

using RuleMaker = Result<Json> (*)(const TextValidator&);

const std::map<std::string, RuleMaker>& rule_makers() {
  static const std::map<std::string, RuleMaker> makers{
      {"exact_match", [](const auto& one) -> Result<Json> { return being(one.expected, {}); }},
      {"contains", [](const auto& one) -> Result<Json> { return containing(one.expected); }},
      {"regex_match",
       [](const auto& one) -> Result<Json> { return Json{{"matches", one.expected}}; }},
      {"boolean_assert", boolean_rules},
      {"json_schema", schema_rules},
      {"file_json_schema", schema_rules},
      {"json_path_match", path_rules},
      {"numeric_match", number_rules},
      {"fuzzy_match", fuzzy_rules},
      {"normalized_match", normalised_rules},
      {"token_f1", overlap_rules},
      {"file_content_match", file_content_rules},
      {"postcondition", postcondition_rules}};
  return makers;
}

}  // namespace

bool is_text_validator(const std::string& type) { return rule_makers().contains(type); }

Result<Json> answer_rules_for(const PackCase& source, const Settings& validator) {
  const std::string type = validator.text("type");
  std::optional<std::string> expected = "";
  if (type != "postcondition" && type != "file_json_schema")
    expected = source.fixed_evidence(validator.text("expected_from"));
  if (!expected) {
    return cannot_honour(validator, "expected_from",
                         fmt::format("expected_from \"{}\", which is no value of this case",
                                     validator.text("expected_from")));
  }
  return rule_makers().at(type)(
      {.own = validator, .config = validator.table("config"), .expected = *expected});
}

}  // namespace proctor::agentclash
