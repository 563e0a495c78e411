#pragma once

#include "base/files.hpp"

// Files that users supply, as docs/files.md describes them.
namespace proctor {

// Above the largest patch that a trial can store.
constexpr std::size_t largest_input = 512 * mebibyte;
constexpr std::size_t largest_text = 256 * mebibyte;
constexpr std::size_t largest_toml = 16 * mebibyte;

// `read_input_file` and `read_text_file`, with a bound of the caller's own.
Result<std::string> read_input_up_to(const fs::path& path, std::size_t limit);
Result<std::string> read_text_up_to(const fs::path& path, std::size_t limit);

// A patch, or a script that holds one, as it was before an editor saved it. Lines that are meant to
// end in CRLF still do, and its bytes need not be UTF-8.
Result<std::string> read_patch_text(const fs::path& path);

}  // namespace proctor
