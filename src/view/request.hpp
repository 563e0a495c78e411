#pragma once

#include <vector>

#include "base/result.hpp"

namespace proctor {

// What to show, whether it is served, written as one file, or written as a site.
struct ViewRequest {
  std::vector<fs::path> sources;  // runs and releases
  std::string scorecard;          // beside the packs' own; may be empty
  std::string by;                 // what tasks are grouped by at first; may be empty
  fs::path about;                 // the operator's own words; may be empty
};

}  // namespace proctor
