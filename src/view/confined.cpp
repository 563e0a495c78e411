#include "view/confined.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.hpp"

namespace proctor {

std::optional<ConfinedFile> ConfinedFile::open(const fs::path& root, const fs::path& path) {
  if (!is_plain_relative(path.native())) return std::nullopt;
  UniqueFd fd(::open(root.c_str(), O_PATH | O_CLOEXEC));
  for (const fs::path& part : path) {
    fd = UniqueFd(openat(fd.get(), part.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  }
  struct stat status{};
  if (!fd || fstat(fd.get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return ConfinedFile(std::move(fd), static_cast<std::size_t>(status.st_size));
}

std::string ConfinedFile::read(std::size_t from, std::size_t count) const {
  std::string bytes(std::min(count, size_ - std::min(from, size_)), '\0');
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t got = pread(fd_.get(), bytes.data() + filled, bytes.size() - filled,
                              static_cast<off_t>(from + filled));
    if (got <= 0) break;
    filled += static_cast<std::size_t>(got);
  }
  bytes.resize(filled);
  return bytes;
}

Result<> ConfinedFile::stream(std::size_t from, std::size_t to,
                              const std::function<Result<>(std::string_view)>& write) const {
  for (to = std::min(to, size_); from < to; from += mebibyte) {
    TRY(write(read(from, std::min(mebibyte, to - from))));
  }
  return {};
}

}  // namespace proctor
