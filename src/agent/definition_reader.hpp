#pragma once

#include "agent/definition.hpp"

namespace proctor {

// A list of words. One text is refused: its writer would expect a shell to split it, and none does.
Strings read_words(const Settings& settings, const std::string& key, std::string_view example);

// Requires: the document was gathered, and so extends nothing.
Result<Agent> read_agent(TomlDocument document);

}  // namespace proctor
