#pragma once

#include "base/scratch.hpp"

namespace proctor {

// Where a bundle is put together, beside its output. A draft may hold what must not be published,
// so its name follows from the output's: the next release there clears away what a kill left.
class DraftBundle {
 public:
  static Result<DraftBundle> begin(const fs::path& output);

  DraftBundle(DraftBundle&&) noexcept = default;
  ~DraftBundle();

  [[nodiscard]] TempFolder& folder() { return folder_; }

 private:
  DraftBundle(fs::path place, UniqueFd lock, TempFolder folder)
      : place_(std::move(place)), lock_(std::move(lock)), folder_(std::move(folder)) {}

  fs::path place_;
  UniqueFd lock_;
  TempFolder folder_;
};

}  // namespace proctor
