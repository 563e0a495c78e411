#include "base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/input.hpp"
#include "base/text.hpp"

namespace proctor {

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  fs::path real = fs::weakly_canonical(absolute, error);
  if (error) real = absolute.lexically_normal();
  return real.has_filename() ? real : real.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool is_plain_relative(std::string_view path) {
  return !path.contains('\0') && std::ranges::none_of(split(path, '/'), [](std::string_view part) {
    return part.empty() || part == "." || part == "..";
  });
}

Result<std::string> read_file(const fs::path& path) {
  const UniqueFd fd = TRY(open_file(path, O_RDONLY));
  std::string bytes;
  TRY(read_to_end(fd.get(), [&](std::string_view piece) { bytes += piece; }, path));
  return bytes;
}

Result<std::string> read_input_file(const fs::path& path) {
  return read_input_up_to(path, largest_input);
}

Result<std::string> read_text_file(const fs::path& path) {
  return read_text_up_to(path, largest_text);
}

std::optional<std::string> read_untrusted_file(const fs::path& path, std::size_t limit) {
  // Root reads a file of any mode, and every user must get the same result.
  if (access(path.parent_path().c_str(), X_OK) != 0) chmod(path.parent_path().c_str(), 0700);
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
      std::cmp_greater(status.st_size, limit)) {
    return std::nullopt;
  }
  if (access(path.c_str(), R_OK) != 0) chmod(path.c_str(), 0600);
  auto bytes = read_file(path);
  return bytes ? std::optional(std::move(*bytes)) : std::nullopt;
}

Result<> write_file(const fs::path& path, std::string_view bytes) {
  const UniqueFd fd = TRY(open_file(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW));
  return write_all(fd.get(), bytes, path);
}

Result<> write_file_atomically(const fs::path& path, std::string_view bytes) {
  const fs::path draft = fmt::format("{}.{}.draft", path.string(), random_hex(6));
  auto written = [&]() -> Result<> {
    TRY(write_file(draft, bytes));
    TRY(sync_path(draft));
    if (rename(draft.c_str(), path.c_str()) != 0) return errno_failure("write", path);
    return {};
  }();
  if (!written) unlink(draft.c_str());
  return written;
}

Result<> make_folders(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (!error) return {};
  errno = error.value();
  return errno_failure("make the folder", path);
}

Result<> sync_path(const fs::path& path) {
  const UniqueFd fd = TRY(open_file(path, O_RDONLY));
  // Some file systems cannot flush a folder.
  if (fsync(fd.get()) != 0 && errno != EINVAL) return errno_failure("flush", path);
  return {};
}

Result<UniqueFd> try_lock(const fs::path& path) {
  UniqueFd fd = TRY(open_file(path, O_RDWR | O_CREAT));
  if (flock(fd.get(), LOCK_EX | LOCK_NB) == 0) return fd;
  if (errno == EWOULDBLOCK) return UniqueFd();
  return errno_failure("lock", path);
}

Result<UniqueFd> lock_patiently(const fs::path& path, Duration patience) {
  const Deadline deadline = Clock::now() + patience;
  for (;;) {
    UniqueFd lock = TRY(try_lock(path));
    if (lock || Clock::now() >= deadline) return lock;
    std::this_thread::sleep_for(Duration(10));
  }
}

}  // namespace proctor
