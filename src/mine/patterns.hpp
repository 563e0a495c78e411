#pragma once

#include <re2/re2.h>

#include <set>

#include "base/text.hpp"

// Small searches of text, for this layer's guesses.
namespace proctor {

bool has_match(std::string_view text, const RE2& pattern);
// Of the pattern's first group. Empty if nothing matches.
std::string first_match(std::string_view text, const RE2& pattern);
Strings every_match(std::string_view text, const RE2& pattern);
std::string with_matches_replaced(std::string text, const RE2& pattern,
                                  const char* replacement = "");

// Whatever could be a name in code.
std::set<std::string> names_in_text(std::string_view text);
// The lines of `text`, trimmed, that `other` does not have.
Strings lines_only_in(std::string_view text, std::string_view other);

// Sorted, with each item once.
Strings each_once(Strings items);

}  // namespace proctor
