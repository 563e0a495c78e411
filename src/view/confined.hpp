#pragma once

#include <optional>

#include "base/fd.hpp"

namespace proctor {

// A plain file within a run. A run may be a stranger's, so no link beneath it is followed.
class ConfinedFile {
 public:
  // None for a link, a pipe, or what is absent. `path` is relative to `root`.
  static std::optional<ConfinedFile> open(const fs::path& root, const fs::path& path);

  [[nodiscard]] std::size_t size() const { return size_; }
  // Fewer bytes if the file ends sooner, or cannot be read.
  [[nodiscard]] std::string read(std::size_t from, std::size_t count) const;
  // Passes the bytes from `from` up to `to` on in pieces, and stops at the first error.
  Result<> stream(std::size_t from, std::size_t to,
                  const std::function<Result<>(std::string_view)>& write) const;

 private:
  ConfinedFile(UniqueFd fd, std::size_t size) : fd_(std::move(fd)), size_(size) {}

  UniqueFd fd_;
  std::size_t size_;
};

}  // namespace proctor
