#include "tree/foreign_index.hpp"

#include "base/files.hpp"
#include "tree/git.hpp"

namespace proctor {

Result<Listing> tracked_in(const fs::path& folder, const fs::path& scratch) {
  Listing tracked;
  const std::optional<std::string> index =
      read_untrusted_file(folder / ".git/index", 256 * mebibyte);
  if (!index) return tracked;
  const Git git = TRY(Git::create(scratch / "index.git"));
  TRY(write_file(git.folder() / "index", *index));
  const ProgramResult listed = TRY(git.attempt({"ls-files", "-z"}));
  for (const std::string_view path : split(listed.output, '\0')) {
    if (!path.empty()) tracked.emplace(path, Blob());
  }
  return tracked;
}

}  // namespace proctor
