#include "integrity/pattern.hpp"

#include <algorithm>
#include <array>

namespace proctor {
namespace {

RE2::Options byte_options() {
  RE2::Options options;
  options.set_encoding(RE2::Options::EncodingLatin1);
  return options;
}

}  // namespace

Pattern::Pattern(std::string_view expression)
    : expression_(std::make_shared<RE2>("(?m)" + std::string(expression), byte_options())) {}

bool Pattern::in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *expression_);
}

std::optional<Pattern::Match> Pattern::next(std::string_view text, std::size_t from,
                                            std::size_t to) const {
  std::array<re2::StringPiece, 2> groups;
  if (!expression_->Match({text.data(), text.size()}, from, to, RE2::UNANCHORED, groups.data(),
                          has_group() ? 2 : 1))
    return std::nullopt;
  const auto start = static_cast<std::size_t>(groups[0].data() - text.begin());
  const auto& shown = groups[1].data() == nullptr ? groups[0] : groups[1];
  return Match{
      .start = start, .end = start + groups[0].size(), .text = {shown.data(), shown.size()}};
}

std::vector<Pattern::Match> Pattern::all(std::string_view text) const {
  // One search may read to the end of the text, so after many the rest look only nearby.
  constexpr std::size_t many = 500;
  constexpr std::size_t window = 2000;
  std::vector<Match> matches;
  for (std::size_t from = 0; from <= text.size();) {
    const std::size_t to =
        matches.size() < many ? text.size() : std::min(text.size(), from + window);
    const auto match = next(text, from, to);
    if (!match && to == text.size()) break;
    if (match && (match->end < to || to == text.size() || match->start == from)) {
      matches.push_back(*match);
      from = std::max(match->end, match->start + 1);
    } else {
      from = match ? match->start : from + (window / 2);
    }
  }
  return matches;
}

std::string_view Pattern::first(std::string_view text) const {
  return next(text, 0, text.size()).value_or(Match()).text;
}

}  // namespace proctor
