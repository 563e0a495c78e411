#include "base/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "base/digest.hpp"

namespace proctor {
namespace {

bool is_plain(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_' || c == '.';
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row;
  while (row.size() <= b.size()) row.push_back(row.size());
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (;;) {
    const std::size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const std::size_t start = text.find_first_not_of(space);
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_last_not_of(space) - start + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (; !text.empty(); text.remove_prefix(1)) {
    unsigned char code = 0;
    const bool is_escape = text.size() >= 3 && text[0] == '%' &&
                           std::from_chars(&text[1], &text[2] + 1, code, 16).ptr == &text[2] + 1;
    bytes += is_escape ? static_cast<char>(code) : text[0];
    if (is_escape) text.remove_prefix(2);
  }
  return bytes;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

std::optional<std::int64_t> parse_size(std::string_view text) {
  static const std::map<std::string, std::int64_t> units{
      {"kb", 1'000},     {"mb", 1'000'000}, {"gb", 1'000'000'000},
      {"kib", 1L << 10}, {"mib", 1L << 20}, {"gib", 1L << 30},
      {"k", 1L << 10},   {"m", 1L << 20},   {"g", 1L << 30}};
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  const auto unit = units.find(lower_case(trim(text.substr(digits.size()))));
  const std::int64_t amount = parse_integer(digits).value_or(0);
  if (unit == units.end() || amount < 1 || amount > INT32_MAX) return std::nullopt;
  return amount * unit->second;
}

std::string describe_size(std::int64_t bytes) {
  const bool is_binary = bytes > 0 && bytes % 1024 == 0 && bytes % 1000 != 0;
  const double step = is_binary ? 1024 : 1000;
  auto amount = static_cast<double>(bytes);
  std::string_view prefix;
  for (const std::string_view larger : {is_binary ? "K" : "k", "M", "G", "T"}) {
    if (amount < step) break;
    amount /= step;
    prefix = larger;
  }
  return fmt::format("{:.4g} {}{}B", amount, prefix, is_binary ? "i" : "");
}

int line_at(std::string_view text, std::size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

std::string abridge(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  const std::size_t half = limit / 2;
  return fmt::format("{} [... {} bytes cut ...] {}", text.substr(0, half), text.size() - (2 * half),
                     text.substr(text.size() - half));
}

std::string last_lines(std::string_view text, std::size_t count) {
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  const auto kept = static_cast<std::ptrdiff_t>(std::min(count, lines.size()));
  return join(Strings(lines.end() - kept, lines.end()), "\n");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string shell_quote(std::string_view word) {
  if (!word.empty() && std::ranges::all_of(word, [](char c) { return is_plain(c) || c == '/'; })) {
    return std::string(word);
  }
  return fmt::format("'{}'", replace_all(word, "'", "'\\''"));
}

std::string file_name_for(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::string name(text.substr(0, longest));
  std::ranges::replace_if(name, [](char c) { return !is_plain(c); }, '_');
  if (name.starts_with('.')) name[0] = '_';
  if (name == text && !name.empty()) return name;
  return fmt::format("{}~{}", name, sha256(text).substr(0, 8));
}

std::string suggest(std::string_view word, const Strings& known) {
  const std::string lower = lower_case(word.substr(0, 100));
  const auto distance = [&](const std::string& other) {
    return edit_distance(lower, lower_case(other));
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) <= std::max<std::size_t>(2, lower.size() / 3)) {
    return fmt::format("did you mean \"{}\"?", *nearest);
  }
  return "use one of: " + join(known, ", ");
}

}  // namespace proctor
