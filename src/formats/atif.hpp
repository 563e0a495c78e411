#pragma once

#include "base/json.hpp"
#include "base/text.hpp"

// The Agent Trajectory Interchange Format, from v1.0 to v1.8.
namespace proctor {

// How the document breaks the version that it names, each as "$.steps[1].step_id must be 2".
// Empty if it is valid. The list is cut short at a hundred.
Strings atif_problems(const Json& document);

// The same for a file's text. One in a version that proctor does not know is bad input, and is
// called neither valid nor invalid.
Result<Strings> atif_problems_in(std::string_view text, const fs::path& path);

// The file's text. Any problem is bad input.
Result<std::string> read_atif_file(const fs::path& path);

}  // namespace proctor
