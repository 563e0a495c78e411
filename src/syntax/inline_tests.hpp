#pragma once

#include "base/text.hpp"

// Rust's tests, which live in the file that they test.
namespace proctor {

struct InlineTests {
  std::string code;    // the file without `tests`
  std::string tests;   // the items at its top level that exist only for tests
  std::string nested;  // such items further in, which stay in `code`
};

InlineTests split_inline_tests(const std::string& text);

// `text` with the top-level tests of `other` in place of its own.
std::string with_inline_tests_of(const std::string& text, const std::string& other);

}  // namespace proctor
