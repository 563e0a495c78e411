#pragma once

#include "record/run_directory.hpp"
#include "release/manifest.hpp"
#include "terms/scorecard.hpp"

namespace proctor {

// A run or a release that the operator named.
struct ViewSource {
  fs::path path;
  std::string name;  // its folder's
  std::string id;    // the start of its first plan's digest, and unlike the others'
  std::vector<RunDirectory> runs;
  std::optional<Manifest> release;

  // When its latest plan was locked.
  [[nodiscard]] std::string created() const;
};

Result<std::vector<ViewSource>> open_sources(const std::vector<fs::path>& paths);

// The one that is `named`, if any, then the sources' own. With neither, `points`.
Result<std::vector<Scorecard>> scorecards_to_show(const std::vector<ViewSource>& sources,
                                                  const std::string& named);

// Bad input if a plain run would show a task that one of the releases withholds.
Result<> expect_nothing_disclosed(const std::vector<ViewSource>& sources);

}  // namespace proctor
