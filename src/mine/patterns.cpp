#include "mine/patterns.hpp"

namespace proctor {

bool has_match(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

std::string first_match(std::string_view text, const RE2& pattern) {
  std::string found;
  RE2::PartialMatch({text.data(), text.size()}, pattern, &found);
  return found;
}

Strings every_match(std::string_view text, const RE2& pattern) {
  Strings matches;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string found; RE2::FindAndConsume(&rest, pattern, &found);) matches.push_back(found);
  return matches;
}

std::string with_matches_replaced(std::string text, const RE2& pattern, const char* replacement) {
  RE2::GlobalReplace(&text, pattern, replacement);
  return text;
}

std::set<std::string> names_in_text(std::string_view text) {
  static const RE2 name(R"(\b([A-Za-z_]\w*))");
  const Strings names = every_match(text, name);
  return {names.begin(), names.end()};
}

Strings lines_only_in(std::string_view text, std::string_view other) {
  std::set<std::string_view> known{""};
  for (const std::string_view line : split(other, '\n')) known.insert(trim(line));
  Strings lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!known.contains(trim(line))) lines.emplace_back(trim(line));
  }
  return lines;
}

Strings each_once(Strings items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
  return items;
}

}  // namespace proctor
