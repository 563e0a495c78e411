#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "answer/schema.hpp"
#include "answer/values.hpp"
#include "base/text.hpp"

namespace proctor {
namespace {

using Pointer = Json::json_pointer;

constexpr int longest_chain = 100;

bool all_are(const Json& values, bool (*fits)(const Json&)) {
  return std::ranges::all_of(values, fits);
}
bool is_anything(const Json& /*value*/) { return true; }
bool is_flag(const Json& value) { return value.is_boolean(); }
bool is_text(const Json& value) { return value.is_string(); }
bool is_list(const Json& value) { return value.is_array() && !value.empty(); }
bool is_table(const Json& value) { return value.is_object(); }
bool is_schema(const Json& value) { return value.is_object() || value.is_boolean(); }
bool is_number(const Json& value) {
  return value.is_number() && std::isfinite(value.get<double>());
}
bool is_positive(const Json& value) { return is_number(value) && value.get<double>() > 0; }
bool is_count(const Json& value) { return is_whole_number(value) && value.get<double>() >= 0; }
bool is_names(const Json& value) { return value.is_array() && all_are(value, is_text); }
bool is_names_table(const Json& value) { return value.is_object() && all_are(value, is_names); }
bool is_type(const Json& value) {
  static const std::set<std::string> types{"null",   "boolean", "integer", "number",
                                           "string", "array",   "object"};
  return value.is_string() && types.contains(value.get<std::string>());
}
bool is_types(const Json& value) {
  return is_type(value) || (is_list(value) && all_are(value, is_type));
}

// Keywords that take the same kind of value.
struct Family {
  enum class Holds : std::uint8_t { data, schema, schemas };

  Family(Strings keywords, bool (*fits)(const Json&), std::string_view wanted = {},
         Holds holds = Holds::data)
      : keywords(std::move(keywords)), fits(fits), wanted(wanted), holds(holds) {}

  Strings keywords;
  bool (*fits)(const Json&);
  std::string_view wanted;
  Holds holds;
};

const std::vector<Family>& families() {
  using enum Family::Holds;
  static const std::vector<Family> all{
      {{"const", "title", "description", "default", "examples", "format", "deprecated", "readOnly",
        "writeOnly", "contentEncoding", "contentMediaType", "$comment", "$schema", "$id"},
       is_anything},
      {{"type"}, is_types, "null, boolean, integer, number, string, array or object, or a list"},
      {{"enum"}, is_list, "a list of one or more values"},
      {{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}, is_number, "a number"},
      {{"multipleOf"}, is_positive, "a number above 0"},
      {{"minLength", "maxLength", "minItems", "maxItems", "minContains", "maxContains",
        "minProperties", "maxProperties"},
       is_count,
       "a whole number, 0 or more"},
      {{"pattern", "$ref"}, is_text, "text"},
      {{"uniqueItems"}, is_flag, "true or false"},
      {{"required"}, is_names, "a list of names"},
      {{"dependentRequired"}, is_names_table, "a table of lists of names"},
      {{"items", "contains", "additionalProperties", "propertyNames", "not", "if", "then", "else"},
       is_schema,
       "one schema",
       schema},
      {{"prefixItems", "allOf", "anyOf", "oneOf"}, is_list, "a list of schemas", schemas},
      {{"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"},
       is_table,
       "a table of schemas",
       schemas}};
  return all;
}

Failure mistake(const Pointer& at, std::string_view cause, std::string remedy) {
  return bad_input({}, fmt::format("in the schema at #{}, {}", at.to_string(), cause),
                   std::move(remedy));
}

Result<const Family*> family_of(const std::string& keyword, const Pointer& at) {
  for (const Family& family : families())
    if (std::ranges::count(family.keywords, keyword) > 0) return &family;
  Strings known;
  for (const Family& family : families())
    std::ranges::copy(family.keywords, std::back_inserter(known));
  return mistake(at, fmt::format("the keyword \"{}\" is not supported", keyword),
                 suggest(keyword, known));
}

class SchemaReader {
 public:
  Result<Schema> read(const Json& document) {
    schema_.root = &document;
    TRY(read_part(document, Pointer()));
    for (const auto& [reference, at] : references_) {
      const auto target = parts_.find(percent_decoded(reference));
      if (target == parts_.end())
        return mistake(at, fmt::format("\"{}\" names no part of this schema", reference),
                       R"(refer within the schema, as in "#/$defs/item")");
      schema_.references[reference] = target->second;
    }
    for (const auto& [reference, at] : references_) {
      if (!comes_to_an_end(*schema_.references.at(reference), 0))
        return mistake(
            at,
            fmt::format("\"{}\" leads round in a circle, or through more than {} schemas",
                        reference, longest_chain),
            R"(let a schema refer to itself only under "properties" or "items")");
    }
    return std::move(schema_);
  }

 private:
  // Recurses no deeper than the parsers let a document nest.
  Result<> read_part(const Json& part, const Pointer& at) {
    if (!is_schema(part))
      return mistake(at, brief_json(part) + " is not a schema",
                     R"(give an object, such as {"type": "string"})");
    parts_["#" + at.to_string()] = &part;
    if (part.is_object())
      for (const auto& [keyword, value] : part.items()) TRY(read_keyword(keyword, value, at));
    return {};
  }

  Result<> read_keyword(const std::string& keyword, const Json& value, const Pointer& at) {
    const Family& family = *TRY(family_of(keyword, at));
    if (!family.fits(value))
      return mistake(at, fmt::format("\"{}\" cannot be {}", keyword, brief_json(value)),
                     fmt::format("give {}", family.wanted));
    // It would change what the references beneath it mean.
    if (keyword == "$id" && !at.empty())
      return mistake(at, R"("$id" is supported only at the top)", "remove it");
    if (keyword == "$ref") references_.emplace(value.get<std::string>(), at);
    if (keyword == "pattern") return add_pattern(value.get<std::string>(), at);
    if (family.holds == Family::Holds::schema) return read_part(value, at / keyword);
    if (family.holds == Family::Holds::data) return {};
    for (const auto& [name, part] : value.items()) {
      if (keyword == "patternProperties") TRY(add_pattern(name, at));
      TRY(read_part(part, at / keyword / name));
    }
    return {};
  }

  Result<> add_pattern(const std::string& text, const Pointer& at) {
    const auto pattern = SearchPattern::compile(text);
    if (!pattern) return mistake(at, pattern.error().cause, pattern.error().remedy);
    schema_.patterns.emplace(text, *pattern);
    return {};
  }

  // Follows the keywords that apply a schema to the same value. A circle of those never ends.
  bool comes_to_an_end(const Json& part, int depth) {
    if (depth > longest_chain) return false;
    if (ending_.contains(&part)) return true;
    std::vector<const Json*> next;
    if (part.contains("$ref")) next.push_back(schema_.references.at(text_member(part, "$ref")));
    for (const char* keyword : {"not", "if", "then", "else"})
      if (part.contains(keyword)) next.push_back(&part.at(keyword));
    for (const char* keyword : {"allOf", "anyOf", "oneOf", "dependentSchemas"})
      for (const Json& inner : member(part, keyword)) next.push_back(&inner);
    for (const Json* inner : next)
      if (!comes_to_an_end(*inner, depth + 1)) return false;
    ending_.insert(&part);
    return true;
  }

  Schema schema_;
  std::map<std::string, const Json*> parts_;
  std::map<std::string, Pointer> references_;
  std::set<const Json*> ending_;
};

}  // namespace

Result<Schema> read_schema(const Json& document) { return SchemaReader().read(document); }

}  // namespace proctor
