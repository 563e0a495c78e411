#include "release/draft_bundle.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/folders.hpp"

namespace proctor {

Result<DraftBundle> DraftBundle::begin(const fs::path& output) {
  fs::path place = real_path(output);
  place.replace_filename(fmt::format(".{}.draft", place.filename().string()));
  TRY(make_folders(place));
  UniqueFd lock = TRY(lock_patiently(place / "lock"));
  if (!lock) {
    return bad_input({.file = output}, "another proctor is writing this bundle",
                     "wait for it, or choose another folder with -o");
  }
  TRY(remove_path(place / "bundle"));
  TempFolder folder = TRY(TempFolder::create(place / "bundle"));
  return DraftBundle(std::move(place), std::move(lock), std::move(folder));
}

DraftBundle::~DraftBundle() {
  if (!lock_) return;
  std::ignore = remove_path(place_ / "bundle");
  // NFS keeps a file that is open, and so its folder.
  lock_.reset();
  std::ignore = remove_path(place_);
}

}  // namespace proctor
