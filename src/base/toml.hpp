#pragma once

#include <map>

#include "base/json.hpp"

namespace proctor {

// A TOML file's values, and where each was written.
struct TomlDocument {
  Json values = Json::object();
  std::map<std::string, Place> places;  // by JSON pointer; "" is the file
};

Result<TomlDocument> read_toml_file(const fs::path& path);
// `path` only names the text, in places and errors.
Result<TomlDocument> parse_toml(std::string_view text, const fs::path& path);
// Requires: a table with no null in it.
std::string toml_text(const Json& values);
// The same for a person to edit: a script keeps its lines.
std::string readable_toml_text(const Json& values);

// Gives `document` whatever it lacks of the table `key` in `defaults`. Tables merge; other values
// are taken whole.
void fill_defaults(TomlDocument& document, const TomlDocument& defaults, const std::string& key);

}  // namespace proctor
