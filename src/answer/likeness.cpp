#include "answer/likeness.hpp"

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cwctype>
#include <map>

#include <fmt/format.h>

#include "answer/pattern.hpp"
#include "base/unicode.hpp"

namespace proctor {
namespace {

constexpr const char* currency_pattern = "[$€£¥₹]|USD|EUR|GBP|JPY|INR";
constexpr const char* number_pattern = R"([+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?)";
constexpr double most_comparisons = 2e9;

// Requires: the pattern is a good one.
std::string with_replaced(std::string_view text, const char* pattern, std::string_view with) {
  return SearchPattern::compile(pattern).value().replaced_in(text, with);
}

std::u32string code_points(std::string_view bytes) {
  std::u32string points;
  for (const unsigned char byte : valid_utf8(bytes)) {
    const int ones = std::countl_one(byte);
    const char32_t bits = byte & (0x7fU >> ones);
    if (ones == 1) {
      points.back() = (points.back() << 6U) | bits;
    } else {
      points += bits;
    }
  }
  return points;
}

void append_code_point(char32_t point, std::string& text) {
  static constexpr std::array<char32_t, 3> first_of_longer{0x80, 0x800, 0x10000};
  static constexpr std::array<char32_t, 4> marks{0, 0xc0, 0xe0, 0xf0};
  unsigned more = std::ranges::upper_bound(first_of_longer, point) - first_of_longer.begin();
  text += static_cast<char>(marks.at(more) | (point >> (6 * more)));
  while (more-- > 0) text += static_cast<char>(0x80U | ((point >> (6 * more)) & 0x3fU));
}

std::string in_small_letters(std::string_view text) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (unicode == nullptr) return lower_case(text);
  std::string small;
  for (const char32_t point : code_points(text))
    append_code_point(towlower_l(point, unicode), small);
  return small;
}

Strings words_of(std::string_view text) {
  const std::string spaced = with_replaced(text, R"([\s\p{Z}]+)", " ");
  Strings words;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  std::ranges::sort(words);
  return words;
}

std::string with_sorted_lines(std::string_view text) {
  const std::string plain = replace_all(text, "\r\n", "\n");
  const auto parts = split(plain, '\n');
  Strings lines(parts.begin(), parts.end());
  std::ranges::sort(lines);
  return join(lines, "\n");
}

using NormalisingStep = std::function<std::string(std::string_view)>;

NormalisingStep replacing(const char* pattern, const char* with) {
  return [=](std::string_view text) { return with_replaced(text, pattern, with); };
}

const std::map<std::string, NormalisingStep>& normalising_steps() {
  static const std::map<std::string, NormalisingStep> steps{
      {"trim", [](std::string_view text) { return std::string(trim(text)); }},
      {"lowercase", in_small_letters},
      {"collapse_whitespace", replacing(R"(\s+)", " ")},
      {"strip_punctuation", replacing(R"([\p{P}\p{S}])", "")},
      {"strip_currency", replacing(currency_pattern, "")},
      {"strip_formatting", replacing(R"([,()\[\]])", "")},
      {"remove_articles", replacing(R"(\b(?:an?|the)\b)", " ")},
      {"sort_words", [](std::string_view text) { return join(words_of(text), " "); }},
      {"sort_lines", with_sorted_lines}};
  return steps;
}

}  // namespace

Result<std::string> normalised_text(std::string_view text, const Strings& steps) {
  std::string result(text);
  for (const std::string& name : steps) {
    if (!normalising_steps().contains(name)) {
      Strings known;
      for (const auto& [each, step] : normalising_steps()) known.push_back(each);
      return bad_input({}, fmt::format("proctor cannot normalise a text by \"{}\"", name),
                       suggest(name, known));
    }
    result = normalising_steps().at(name)(result);
  }
  return result;
}

Result<double> edit_similarity(std::string_view left, std::string_view right) {
  const std::u32string from = code_points(left);
  const std::u32string to = code_points(right);
  if (from == to) return 1;
  if (static_cast<double>(from.size()) * static_cast<double>(to.size()) > most_comparisons)
    return failure("the answer is too long to compare");
  std::vector<std::size_t> edits(to.size() + 1);
  std::ranges::generate(edits, [next = std::size_t{0}]() mutable { return next++; });
  for (const char32_t character : from) {
    std::size_t diagonal = edits[0]++;
    for (std::size_t i = 0; i < to.size(); ++i) {
      const std::size_t replaced = diagonal + (character == to[i] ? 0 : 1);
      diagonal = edits[i + 1];
      edits[i + 1] = std::min({replaced, diagonal + 1, edits[i] + 1});
    }
  }
  const std::size_t length = from.size() + to.size();
  return static_cast<double>(length - edits.back()) / static_cast<double>(length);
}

double word_overlap(std::string_view left, std::string_view right) {
  const Strings one = words_of(left);
  const Strings other = words_of(right);
  if (one == other) return 1;
  Strings shared;
  std::ranges::set_intersection(one, other, std::back_inserter(shared));
  return 2 * static_cast<double>(shared.size()) / static_cast<double>(one.size() + other.size());
}

std::optional<double> sole_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<double> first_number(std::string_view text) {
  const std::string bare = with_replaced(with_replaced(text, currency_pattern, ""), "[,%]", "");
  const std::vector<Strings> found =
      SearchPattern::compile(number_pattern).value().find_in(bare, 1);
  return found.empty() ? std::nullopt : sole_number(found[0][0]);
}

double to_significant_digits(double number, int digits) {
  if (number == 0) return 0;
  const double scale = std::pow(10, digits - 1 - std::floor(std::log10(std::abs(number))));
  return std::round(number * scale) / scale;
}

}  // namespace proctor
