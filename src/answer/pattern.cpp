#include "answer/pattern.hpp"

#include <re2/re2.h>

#include <fmt/format.h>

#include "answer/values.hpp"

namespace proctor {

Result<SearchPattern> SearchPattern::compile(const std::string& text) {
  SearchPattern pattern;
  pattern.compiled_ = std::make_shared<const RE2>(text, RE2::Quiet);
  if (pattern.compiled_->ok()) return pattern;
  return bad_input(
      {}, fmt::format("/{}/ is not a pattern: {}", shortened(text), pattern.compiled_->error()),
      "use RE2's syntax, which has no look-around and no back-references");
}

bool SearchPattern::is_found_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

std::vector<Strings> SearchPattern::find_in(std::string_view text, std::size_t most) const {
  const int size = 1 + compiled_->NumberOfCapturingGroups();
  std::vector<re2::StringPiece> groups(size);
  std::vector<Strings> found;
  std::size_t at = 0;
  while (found.size() < most && at < text.size() &&
         compiled_->Match({text.data(), text.size()}, at, text.size(), RE2::UNANCHORED,
                          groups.data(), size)) {
    at = (groups[0].data() - text.data()) + std::max<std::size_t>(groups[0].size(), 1);
    if (!groups[0].empty()) found.emplace_back(groups.begin(), groups.end());
  }
  return found;
}

std::string SearchPattern::replaced_in(std::string_view text, std::string_view with) const {
  std::string result(text);
  RE2::GlobalReplace(&result, *compiled_, replace_all(with, "\\", "\\\\"));
  return result;
}

}  // namespace proctor
