#include "task/answer_reader.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/files.hpp"

namespace proctor {
namespace {

Strings read_texts(const Settings& check, const std::string& key) {
  Strings texts = check.texts(key);
  if (check.has(key) && (texts.empty() || std::ranges::any_of(texts, &std::string::empty)))
    check.reject(key, fmt::format("an empty \"{}\" always holds", key), "fill it, or remove it");
  return texts;
}

Result<fs::path> find_schema_file(const std::string& name, const TaskFiles& files,
                                  const Place& place) {
  if (is_plain_relative(name))
    for (const fs::path& file : {files.part("sealed") / name, files.folder / name})
      if (is_file(file)) return file;
  return bad_input(place,
                   fmt::format("there is no file \"{}\" in sealed/ or in the task's folder", name),
                   "put the schema there, or write it here as a table or as JSON text");
}

// `place` becomes the schema's own file, if it has one.
Result<Json> read_schema(const Settings& check, const std::string& key, const TaskFiles& files,
                         Place& place) {
  Json schema = member(check.values(), key);
  if (schema.is_null()) return schema;
  const std::string text = text_member(check.values(), key);
  if (trim(text).starts_with('{')) {
    auto parsed = parse_json(text);
    if (!parsed) parsed.error().place = place;
    schema = TRY(std::move(parsed));
  } else if (schema.is_string()) {
    place = {.file = TRY(find_schema_file(text, files, place))};
    schema = TRY(read_json_file(place.file));
  }
  if (schema.is_object()) return schema;
  return bad_input(place, fmt::format(R"("{}" must be a table or a JSON object)", key),
                   fmt::format(R"(write it like this: {} = {{ type = "array" }})", key));
}

std::optional<double> read_least_nearness(const Settings& check, const std::string& key) {
  if (!check.has(key)) return std::nullopt;
  const double least = check.number(key, 1);
  if (least > 1)
    check.reject(key, fmt::format("\"{}\" is a share, from 0 to 1", key), "write 80% as 0.8");
  return least;
}

std::optional<ExpectedText> read_expected_text(const Settings& check) {
  if (!check.has("is")) return std::nullopt;
  return ExpectedText{.text = check.text("is"),
                      .similarity = read_least_nearness(check, "similarity"),
                      .word_overlap = read_least_nearness(check, "word_overlap")};
}

std::optional<ExpectedNumber> read_expected_number(const Settings& check) {
  const Json& given = member(check.values(), "number");
  if (given.is_null()) return std::nullopt;
  if (!given.is_number() || !std::isfinite(given.get<double>())) {
    check.reject("number", R"("number" must be a number)", "write it like this: number = -2.5");
    return std::nullopt;
  }
  ExpectedNumber number{.value = given.get<double>(),
                        .tolerance = check.number("tolerance", 0),
                        .relative_tolerance = check.number("relative_tolerance", 0)};
  if (const auto digits = check.integer("digits", 1, 17)) number.digits = static_cast<int>(*digits);
  return number;
}

bool has_any_key(const Settings& check, const Strings& keys) {
  return std::ranges::any_of(keys, [&](const std::string& key) { return check.has(key); });
}

// A key that only adjusts a rule would otherwise be passed over in silence.
void expect_rules_for_keys(const Settings& check) {
  static const std::map<std::string, Strings> rules_by_key{
      {"normalise", {"is", "contains", "lacks"}},
      {"similarity", {"is"}},
      {"word_overlap", {"is"}},
      {"tolerance", {"number"}},
      {"relative_tolerance", {"number"}},
      {"digits", {"number"}},
      {"fits", {"json_path"}},
      {"alone", {"number", "json_schema", "json_path"}}};
  for (const auto& [key, rules] : rules_by_key) {
    if (!check.has(key) || has_any_key(check, rules)) continue;
    check.reject(key, fmt::format(R"("{}" needs "{}")", key, join(rules, R"(" or ")")),
                 "add that rule, or remove this key");
  }
  for (const auto& [one, other] : {std::pair("similarity", "word_overlap"), {"equals", "fits"}}) {
    if (!check.has(one) || !check.has(other)) continue;
    check.reject(other, fmt::format(R"("{}" cannot go with "{}")", other, one), "keep one of them");
  }
}

}  // namespace

Strings answer_keys() {
  return {"matches",      "contains",    "lacks",     "is",        "similarity",
          "word_overlap", "normalise",   "number",    "tolerance", "relative_tolerance",
          "digits",       "json_schema", "json_path", "equals",    "fits",
          "alone",        "file"};
}

Result<AnswerRules> read_answer_rules(const Settings& check, const TaskFiles& files) {
  AnswerRules rules{.matches = read_texts(check, "matches"),
                    .contains = read_texts(check, "contains"),
                    .lacks = check.texts("lacks"),
                    .is = read_expected_text(check),
                    .normalise = check.texts("normalise"),
                    .number = read_expected_number(check),
                    .equals = member(check.values(), "equals"),
                    .alone = check.flag("alone", false),
                    .file = check.text("file"),
                    .matches_place = check.place("matches"),
                    .normalise_place = check.place("normalise"),
                    .schema_place = check.place("json_schema"),
                    .path_place = check.place("json_path"),
                    .fits_place = check.place("fits")};
  if (check.has("lacks") && (rules.lacks.empty() || std::ranges::count(rules.lacks, "") > 0))
    check.reject("lacks", R"("lacks" is empty)", "fill it, or remove it");
  if (check.has("json_path")) rules.json_path = check.required_text("json_path");
  if (check.has("json_path") && !has_any_key(check, {"equals", "fits"}))
    check.reject("json_path", R"("json_path" needs "equals" or "fits")",
                 "add the value: equals = 42");
  if (check.has("equals") && !check.has("json_path"))
    check.reject("equals", R"("equals" needs "json_path")",
                 R"(add it; json_path = "$" stands for the whole answer)");
  if (check.has("file") && !is_plain_relative(rules.file))
    check.reject("file", fmt::format("\"{}\" is not a plain path within the workspace", rules.file),
                 R"(give it from the top of the workspace, as in file = "out/answer.json")");
  expect_rules_for_keys(check);
  const Strings kinds{"matches", "contains", "lacks", "is", "number", "json_schema", "json_path"};
  if (!has_any_key(check, kinds))
    check.reject("kind", "this check asks nothing of the answer",
                 "add one of: " + join(kinds, ", "));
  TRY(check.verdict());
  rules.json_schema = TRY(read_schema(check, "json_schema", files, rules.schema_place));
  rules.fits = TRY(read_schema(check, "fits", files, rules.fits_place));
  return rules;
}

}  // namespace proctor
