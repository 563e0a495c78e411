#pragma once

#include <map>

#include "base/result.hpp"

namespace proctor {

struct OwnWords {
  std::string headline;
  std::string text;
};

// The file of --about. docs/viewer.md has its keys.
struct About {
  OwnWords whole;
  std::string url;                     // where a site is published, with its final slash
  std::map<fs::path, OwnWords> pages;  // by the real path of a run or a release

  [[nodiscard]] OwnWords page_of(const fs::path& source) const;
};

// An empty path gives no words.
Result<About> read_about(const fs::path& file);

}  // namespace proctor
