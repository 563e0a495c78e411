#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/fd.hpp"
#include "base/time.hpp"

namespace proctor {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t mebibyte = 1024 * kibibyte;

// These follow links, and say false for what cannot be examined.
bool is_file(const fs::path& path);
bool is_folder(const fs::path& path);

// Absolute, with the links of every part that exists resolved.
fs::path real_path(const fs::path& path);
// Whether `path` is `folder` or lies beneath it, judged by the text of both.
bool is_within(const fs::path& path, const fs::path& folder);
// Relative, with no empty, "." or ".." part. Opening it must still refuse links.
bool is_plain_relative(std::string_view path);

Result<std::string> read_file(const fs::path& path);
// Reads a file that a user supplied; any failure is bad input.
Result<std::string> read_input_file(const fs::path& path);
// The same for text, however an editor saved it: gives UTF-8 with no mark and LF line ends.
Result<std::string> read_text_file(const fs::path& path);
// Reads what a sandbox left. Gives nothing for a link, a pipe or a file over `limit`.
std::optional<std::string> read_untrusted_file(const fs::path& path, std::size_t limit);

Result<> write_file(const fs::path& path, std::string_view bytes);
// Readers see the old contents or the new, even after a crash.
Result<> write_file_atomically(const fs::path& path, std::string_view bytes);
Result<> make_folders(const fs::path& path);
// Flushes a file's contents, or a folder's entries, to the disk.
Result<> sync_path(const fs::path& path);

// An exclusive lock, held until the descriptor closes or the process dies. Empty if it is taken.
Result<UniqueFd> try_lock(const fs::path& path);
// The same, where a refusal goes to the user. A killed holder's lock lives on for a moment in any
// child that it was starting, so this waits before it believes that the lock is taken.
Result<UniqueFd> lock_patiently(const fs::path& path, Duration patience = std::chrono::seconds(2));

}  // namespace proctor
