#pragma once

#include "base/settings.hpp"

namespace proctor {

// One document, whose top is a mapping, with the place of each value. Safe on untrusted text: its
// size, its nesting and what its aliases expand to are bounded, and a key may not repeat.
// `path` only names the text.
Result<TomlDocument> parse_yaml(std::string_view text, const fs::path& path);
Result<TomlDocument> read_yaml_file(const fs::path& path);

// The first mistake that was noted in a YAML file, with a remedy in YAML's spelling.
Result<> yaml_verdict(const Settings& settings);

}  // namespace proctor
