#pragma once

#include "base/scratch.hpp"

namespace proctor {

// The folder that an import or an export writes. It appears whole, or not at all.
class OutputFolder {
 public:
  // Requires: `RunDirectory::expect_free` has accepted `output`.
  static Result<OutputFolder> begin(const fs::path& output);

  // As the user gave it.
  [[nodiscard]] const fs::path& path() const { return path_; }
  // Where to write until it is finished.
  [[nodiscard]] const fs::path& draft() const { return draft_.path(); }
  // Moves the draft into place. It is bad input if something has been put there meanwhile.
  Result<> finish();

 private:
  OutputFolder(fs::path path, TempFolder draft)
      : path_(std::move(path)), draft_(std::move(draft)) {}

  fs::path path_;
  TempFolder draft_;
};

}  // namespace proctor
