#pragma once

#include "base/files.hpp"

// The bounds on files that users supply, which docs/files.md states.
namespace proctor {

// Above the largest patch that a trial can store.
constexpr std::size_t largest_input = 512 * mebibyte;
constexpr std::size_t largest_text = 256 * mebibyte;
constexpr std::size_t largest_toml = 16 * mebibyte;

// `read_input_file` and `read_text_file`, with a bound of the caller's own.
Result<std::string> read_input_up_to(const fs::path& path, std::size_t limit);
Result<std::string> read_text_up_to(const fs::path& path, std::size_t limit);

}  // namespace proctor
