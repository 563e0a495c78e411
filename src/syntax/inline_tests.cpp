#include "syntax/inline_tests.hpp"

#include <algorithm>

#include "syntax/tests.hpp"

namespace proctor {
namespace {

// A file cut at its top-level tests: one more piece of code than of tests.
struct Interleaving {
  Strings code;
  Strings tests;
  std::string nested;
};

Interleaving interleaving_of(const std::string& text) {
  const Document document(Language::rust, text);
  const std::vector<Node> items = document.root().children();
  Interleaving parts;
  std::size_t done = 0;
  for (const auto& range : inline_test_ranges(document)) {
    const std::string item = text.substr(range.first, range.second - range.first);
    if (std::ranges::count(items, range.first, &Node::start) == 0 || range.first < done) {
      parts.nested += item + "\n";
      continue;
    }
    parts.code.push_back(text.substr(done, range.first - done));
    parts.tests.push_back(item);
    done = range.second;
  }
  parts.code.push_back(text.substr(done));
  return parts;
}

}  // namespace

InlineTests split_inline_tests(const std::string& text) {
  const Interleaving parts = interleaving_of(text);
  return {.code = join(parts.code, ""),
          .tests = parts.tests.empty() ? "" : join(parts.tests, "\n\n") + "\n",
          .nested = parts.nested};
}

std::string with_inline_tests_of(const std::string& text, const std::string& other) {
  const Strings code = interleaving_of(text).code;
  const Strings tests = interleaving_of(other).tests;
  std::string joined;
  for (std::size_t i = 0; i < std::max(code.size(), tests.size()); ++i) {
    if (i < code.size()) joined += code[i];
    if (i >= tests.size()) continue;
    joined += i + 1 < code.size() ? tests[i] : "\n" + tests[i] + "\n";
  }
  // Or the blank lines around tests that are gone would show where they were.
  while (tests.size() + 1 < code.size() && joined.ends_with("\n\n")) joined.pop_back();
  return joined;
}

}  // namespace proctor
