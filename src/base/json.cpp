#include "base/json.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace proctor {
namespace {

// Copying, comparing and printing a value all recurse.
constexpr int deepest_nesting = 500;

// Visits each bracket, colon and comma outside strings, with the depth around it.
void for_each_mark(std::string_view text, const auto& visit) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++at;
    } else if (c == '[' || c == '{') {
      visit(at, ++depth);
    } else if (c == ']' || c == '}') {
      visit(at, depth--);
    } else if (c == ':' || c == ',') {
      visit(at, depth);
    }
  }
}

bool nests_too_deeply(std::string_view text) {
  // Most texts have too few brackets, and finding those is quicker than following the strings.
  int brackets = 0;
  for (const char bracket : {'[', '{'}) {
    for (std::size_t at = text.find(bracket);
         at != std::string_view::npos && brackets <= deepest_nesting;
         at = text.find(bracket, at + 1))
      ++brackets;
  }
  if (brackets <= deepest_nesting) return false;
  int deepest = 0;
  for_each_mark(text, [&](std::size_t /*at*/, int depth) { deepest = std::max(deepest, depth); });
  return deepest > deepest_nesting;
}

}  // namespace

Result<Json> parse_json(std::string_view text) {
  if (nests_too_deeply(text)) {
    return bad_input({}, fmt::format("the JSON is nested more than {} deep", deepest_nesting),
                     "flatten it");
  }
  // The library would take it for the end of the text, and pass over all that follows.
  if (const std::size_t at = text.find('\0'); at != std::string_view::npos) {
    return bad_input({.line = line_at(text, at)}, "this is not JSON: it holds a NUL byte",
                     "remove it");
  }
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const std::string_view message = error.what();
    return bad_input({.line = line_at(text, error.byte - 1)},
                     "this is not JSON" + abridge(message.substr(message.find(':')), 200),
                     "mend the syntax");
  } catch (const Json::exception& error) {
    return bad_input({}, abridge(error.what(), 200), "mend the value");
  }
}

Result<Json> read_json_file(const fs::path& path) {
  auto value = parse_json(TRY(read_text_file(path)));
  if (!value) value.error().place.file = path;
  return value;
}

std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_document(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

const Json& member(const Json& value, std::string_view key) {
  static const Json absent;
  const auto found = value.find(key);
  return found == value.end() ? absent : *found;
}

std::string_view member_as_written(std::string_view object, std::string_view key) {
  std::string_view found;
  std::size_t start = 0;
  bool is_wanted = false;
  for_each_mark(object, [&](std::size_t at, int depth) {
    if (depth != 1) return;
    const std::string_view part = trim(object.substr(start, at - start));
    if (is_wanted) found = part;
    is_wanted = object[at] == ':' && parse_json(part) == Json(key);
    start = at + 1;
  });
  return found;
}

std::string text_member(const Json& value, std::string_view key) {
  const Json& found = member(value, key);
  return found.is_string() ? found.get<std::string>() : std::string();
}

std::int64_t integer_member(const Json& value, std::string_view key) {
  const Json& found = member(value, key);
  return found.is_number_integer() ? found.get<std::int64_t>() : 0;
}

}  // namespace proctor
