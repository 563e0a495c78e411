#include "base/toml.hpp"

#include <sstream>

#include <fmt/format.h>

// Slips such as "[=]" break the library's assertions, though the code after them reports each well.
// With NDEBUG it would take them for true.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(expression) static_cast<void>(0)
// So that 0.7 is written with no more digits than that.
#define TOML_FLOAT_CHARCONV 1
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include "base/input.hpp"
#include "base/text.hpp"

namespace proctor {
namespace {

using Pointer = Json::json_pointer;

constexpr int deepest_toml = 100;

// The offset of the last character of the string or comment that starts at `start`.
std::size_t end_of_toml_text(std::string_view text, std::size_t start) {
  const char mark = text[start];
  if (mark == '#') return std::min(text.find('\n', start), text.size()) - 1;
  const std::string triple(3, mark);
  const bool is_long = text.substr(start).starts_with(triple);
  for (std::size_t at = start + (is_long ? 3 : 1); at < text.size(); ++at) {
    if (text[at] == '\\' && mark == '"') {
      ++at;
    } else if (text[at] == mark && !is_long) {
      return at;
    } else if (text[at] == mark && text.substr(at).starts_with(triple)) {
      return std::min(text.find_first_not_of(mark, at), text.size()) - 1;
    }
  }
  return text.size();
}

// The library bounds brackets but not the dots of a key, and recurses once for each.
std::optional<std::size_t> first_too_deep(std::string_view text) {
  std::vector<int> enclosing{0};
  int dots = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == '\'' || c == '#') at = end_of_toml_text(text, at);
    if (c == '.') ++dots;
    if (c == '[' || c == '{') enclosing.push_back(enclosing.back() + std::exchange(dots, 0) + 1);
    if ((c == ']' || c == '}') && enclosing.size() > 1) enclosing.pop_back();
    if (c == ',' || c == '\n') dots = 0;
    if (enclosing.back() + dots > deepest_toml) return at;
  }
  return std::nullopt;
}

Json to_json(const toml::node& node, const Pointer& pointer, const fs::path& file,
             std::map<std::string, Place>& places) {
  const int line = pointer.empty() ? 0 : static_cast<int>(node.source().begin.line);
  places[pointer.to_string()] = {.file = file, .line = line};
  if (const auto* table = node.as_table()) {
    Json object = Json::object();
    for (const auto& [key, child] : *table) {
      const std::string name(key.str());
      object[name] = to_json(child, pointer / name, file, places);
    }
    return object;
  }
  if (const auto* array = node.as_array()) {
    Json list = Json::array();
    for (const toml::node& child : *array) {
      list.push_back(to_json(child, pointer / list.size(), file, places));
    }
    return list;
  }
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  std::ostringstream date;
  date << toml::node_view<const toml::node>(node);
  return date.str();
}

toml::table to_table(const Json& object);

void append(toml::array& array, const Json& value) {
  if (value.is_object()) {
    array.push_back(to_table(value));
  } else if (value.is_array()) {
    toml::array inner;
    for (const Json& item : value) append(inner, item);
    array.push_back(std::move(inner));
  } else if (value.is_boolean()) {
    array.push_back(value.get<bool>());
  } else if (value.is_number_integer()) {
    array.push_back(value.get<std::int64_t>());
  } else if (value.is_number()) {
    array.push_back(value.get<double>());
  } else {
    array.push_back(value.get<std::string>());
  }
}

toml::table to_table(const Json& object) {
  toml::table table;
  for (const auto& [key, value] : object.items()) {
    toml::array holder;
    append(holder, value);
    table.insert(key, std::move(holder.front()));
  }
  return table;
}

void fill_table(Json& table, const Json& defaults) {
  for (const auto& [key, value] : defaults.items()) {
    if (!table.contains(key)) {
      table[key] = value;
    } else if (table[key].is_object() && value.is_object()) {
      fill_table(table[key], value);
    }
  }
}

}  // namespace

Result<TomlDocument> read_toml_file(const fs::path& path) {
  return parse_toml(TRY(read_text_up_to(path, largest_toml)), path);
}

Result<TomlDocument> parse_toml(std::string_view text, const fs::path& path) {
  if (const std::optional<std::size_t> at = first_too_deep(text)) {
    return bad_input({.file = path, .line = line_at(text, *at)},
                     fmt::format("the TOML is nested more than {} deep", deepest_toml),
                     "flatten it");
  }
  try {
    TomlDocument document;
    document.values = to_json(toml::parse(text), Pointer(), path, document.places);
    return document;
  } catch (const toml::parse_error& error) {
    return bad_input({.file = path, .line = static_cast<int>(error.source().begin.line)},
                     "this is not TOML: " + std::string(error.description()),
                     "mend the syntax; text goes in straight quotes, as in key = \"value\"");
  }
}

std::string toml_text(const Json& values) {
  std::ostringstream text;
  text << toml::toml_formatter(to_table(values), toml::format_flags::allow_unicode_strings) << '\n';
  return text.str();
}

std::string readable_toml_text(const Json& values) {
  std::ostringstream text;
  text << toml::toml_formatter(to_table(values), toml::format_flags::allow_unicode_strings |
                                                     toml::format_flags::allow_multi_line_strings |
                                                     toml::format_flags::allow_literal_strings)
       << '\n';
  return text.str();
}

void fill_defaults(TomlDocument& document, const TomlDocument& defaults, const std::string& key) {
  const Json& table = member(defaults.values, key);
  if (!table.is_object()) return;
  fill_table(document.values, table);
  const std::string prefix = "/" + key;
  for (const auto& [pointer, place] : defaults.places) {
    if (pointer.starts_with(prefix + "/")) {
      document.places.try_emplace(pointer.substr(prefix.size()), place);
    }
  }
}

}  // namespace proctor
