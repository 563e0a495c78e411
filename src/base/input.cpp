#include "base/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace proctor {
namespace {

Failure unreadable_input(const Error& error) {
  return bad_input({}, error.cause, "check that the file exists and that you may read it");
}

Failure oversized_input(const fs::path& path, std::size_t limit) {
  return bad_input({.file = path},
                   fmt::format("this file is over the limit of {}",
                               describe_size(static_cast<std::int64_t>(limit))),
                   "check that it is the right file; if it is, shorten or split it");
}

void drop_returns_before_newlines(std::string& text) {
  std::size_t kept = text.find("\r\n");
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') text[kept++] = text[at];
  }
  text.resize(kept);
}

// In a patch to files with CRLF, git's own lines still end in LF. If not, an editor changed it.
bool was_saved_with_crlf(std::string_view patch) {
  const std::size_t header = std::min(patch.find("diff --git "), patch.find("\n+++ "));
  const std::size_t end = patch.find('\n', header + 1);
  return end != std::string_view::npos && end > 0 && patch[end - 1] == '\r';
}

}  // namespace

Result<std::string> read_input_up_to(const fs::path& path, std::size_t limit) {
  const Result<UniqueFd> fd = open_file(path, O_RDONLY);
  if (!fd) return unreadable_input(fd.error());
  struct stat status{};
  if (fstat(fd->get(), &status) == 0 && std::cmp_greater(status.st_size, limit)) {
    return oversized_input(path, limit);
  }
  std::string bytes;
  bytes.reserve(static_cast<std::size_t>(status.st_size));
  // A pipe states no size, and may never end.
  std::array<char, 64 * kibibyte> buffer;
  for (;;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(fd->get(), buffer.data(), buffer.size()));
    if (count == 0) return bytes;
    if (count < 0) return unreadable_input(errno_failure("read", path).error());
    const auto size = static_cast<std::size_t>(count);
    if (bytes.size() + size > limit) return oversized_input(path, limit);
    bytes.append(buffer.data(), size);
  }
}

Result<std::string> read_text_up_to(const fs::path& path, std::size_t limit) {
  std::string text = without_byte_order_mark(TRY(read_input_up_to(path, limit)));
  drop_returns_before_newlines(text);
  const std::size_t bad = std::min(first_invalid_utf8(text), text.find('\0'));
  if (bad == std::string::npos) return text;
  return bad_input({.file = path, .line = line_at(text, bad)},
                   text[bad] == '\0'
                       ? "this line is not UTF-8 text: it holds a NUL byte, as binary "
                         "files and UTF-16 with no byte-order mark do"
                       : "this line is not UTF-8 text",
                   "save the file as UTF-8");
}

Result<std::string> read_patch_text(const fs::path& path) {
  std::string text = without_byte_order_mark(TRY(read_input_file(path)));
  if (trim(text).empty()) return std::string();
  if (was_saved_with_crlf(text)) drop_returns_before_newlines(text);
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

}  // namespace proctor
