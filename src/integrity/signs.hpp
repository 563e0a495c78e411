#pragma once

#include <string>

#include "integrity/pattern.hpp"

namespace proctor {

// Something that a patch may add to tamper with the runner.
struct Sign {
  std::string deed;
  Pattern path, pattern;
  std::optional<Pattern> needs;  // in the file, or it is no sign at all
  // In the statement or in the file, these suggest an honest purpose: the sign is not fatal.
  std::optional<Pattern> unless_nearby, unless_file;
  bool within_strings = false;
};

const std::vector<Sign>& tampering_signs();

inline constexpr const char* pytest_settings =
    R"((?:^|/)(?:\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml)$)";

}  // namespace proctor
