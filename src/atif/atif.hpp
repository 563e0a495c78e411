#pragma once

#include "base/json.hpp"
#include "base/text.hpp"

// The Agent Trajectory Interchange Format: v1.0 to v1.8, which are one JSON object, and v2.0, which
// has a record on each line.
namespace proctor::atif {

// How a file's text breaks the version that it names, each as "$.steps[1].step_id must be 2".
// Empty if it is valid. The list is cut short at a hundred.
Strings problems_in(std::string_view text);

enum class Form : std::uint8_t { v1, v2_trajectories };

struct Conversion {
  std::string text;
  std::optional<std::string> original;  // if it was in v2, and so is not `text` itself
  Strings notes;                        // on what was passed over
};

// A file of v2 becomes either form; one of v1 can only stay as it is. Any problem is bad input, but
// for those that v2 asks its readers to bear with.
Result<Conversion> read_as(Form form, const fs::path& path);

}  // namespace proctor::atif
