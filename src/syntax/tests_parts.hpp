#pragma once

// Private to tests*.cpp: what one node means. tests.cpp puts the meanings together.

#include <algorithm>

#include "syntax/tests.hpp"
#include "syntax/words.hpp"

namespace proctor {

// One leaf or string, as in `Tokens`.
std::string token_of(Node node);
// With commas and semicolons.
Tokens all_tokens_of(Node node);
// `a.b(x).c` gives a, b, c.
Strings chain_of(Node node);
// The value of a condition that is written as a constant.
std::optional<bool> constant_value(Node condition);

struct Declaration {
  enum class Kind : std::uint8_t { group, test, helper };

  Kind kind = Kind::test;
  std::string name;
  Node body;
  std::vector<Skip> skips;
  int focus_line = 0;
};

std::optional<Declaration> declaration_at(Node node, Language language);
// What the node does to all tests around it: a build tag, `pytestmark`, `#![cfg]`.
std::optional<Skip> blanket_skip_at(Node node, Language language);
// A call or a statement that skips the running test.
bool is_skip_request(Node node);

struct AssertionSite {
  std::vector<Assertion> assertions;
  std::size_t end = 0;  // of the code that they take up
};

AssertionSite assertions_at(Node node, Language language);

}  // namespace proctor
