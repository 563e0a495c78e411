#include "base/time.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>
#include <limits>
#include <map>

#include <fmt/format.h>

#include "base/text.hpp"

namespace proctor {
namespace {

// In `pattern`, a 0 stands for any digit.
bool starts_like(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text.substr(0, pattern.size()), pattern, [](char got, char wanted) {
    return wanted == '0' ? got >= '0' && got <= '9' : got == wanted;
  });
}

int digits_at(std::string_view text, std::size_t at, std::size_t count = 2) {
  return static_cast<int>(parse_integer(text.substr(at, count)).value_or(0));
}

std::optional<std::chrono::minutes> parse_zone(std::string_view text) {
  if (text == "z") return std::chrono::minutes(0);
  if (text.size() != 6 || (!starts_like(text, "+00:00") && !starts_like(text, "-00:00")) ||
      digits_at(text, 1) > 23 || digits_at(text, 4) > 59)
    return std::nullopt;
  const std::chrono::minutes offset((digits_at(text, 1) * 60) + digits_at(text, 4));
  return text[0] == '-' ? -offset : offset;
}

}  // namespace

std::optional<Duration> parse_duration(std::string_view text) {
  static const std::map<std::string_view, double> units{
      {"ms", 1}, {"s", 1000}, {"m", 60'000}, {"h", 3'600'000}};
  constexpr double longest = 365 * 24 * 3'600'000.0;
  double total = 0;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    double amount = 0;
    const auto [end, error] =
        std::from_chars(text.begin(), text.end(), amount, std::chars_format::fixed);
    if (error != std::errc() || amount < 0) return std::nullopt;
    text = trim({end, text.end()});
    const auto unit = units.find(text.substr(0, text.find_first_of(" 0123456789")));
    if (unit == units.end()) return std::nullopt;
    total += amount * unit->second;
    text.remove_prefix(unit->first.size());
  }
  if (std::isnan(total) || total < 1 || total > longest) return std::nullopt;
  return Duration(std::llround(total));
}

std::string describe_seconds(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.1f}s", seconds);
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
  return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

double to_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

double seconds_since(Clock::time_point start) {
  return to_seconds(std::chrono::round<Duration>(Clock::now() - start));
}

int poll_timeout(Deadline deadline) {
  const Duration::rep left = std::chrono::ceil<Duration>(deadline - Clock::now()).count();
  return static_cast<int>(std::clamp<Duration::rep>(left, 0, std::numeric_limits<int>::max()));
}

std::optional<Moment> parse_moment(std::string_view text) {
  using namespace std::chrono;
  constexpr std::string_view pattern = "0000-00-00t00:00:00";
  const std::string lower = lower_case(text);
  if (!starts_like(lower, pattern)) return std::nullopt;
  const year_month_day date = year(digits_at(text, 0, 4)) / digits_at(text, 5) / digits_at(text, 8);
  if (!date.ok() || digits_at(text, 11) > 23 || digits_at(text, 14) > 59 ||
      digits_at(text, 17) > 60)
    return std::nullopt;
  Moment moment = sys_days(date) + hours(digits_at(text, 11)) + minutes(digits_at(text, 14)) +
                  seconds(digits_at(text, 17));
  std::string_view rest = std::string_view(lower).substr(pattern.size());
  if (starts_like(rest, ".0")) {
    microseconds place = seconds(1);
    for (rest.remove_prefix(1); starts_like(rest, "0"); rest.remove_prefix(1))
      moment += (place /= 10) * (rest[0] - '0');
  }
  const std::optional<minutes> zone = parse_zone(rest);
  return zone ? std::optional<Moment>(moment - *zone) : std::nullopt;
}

std::string format_moment(Moment moment, const char* format) {
  const std::time_t time =
      std::chrono::floor<std::chrono::seconds>(moment).time_since_epoch().count();
  std::tm parts{};
  gmtime_r(&time, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

std::string utc_now(const char* format) {
  return format_moment(Moment(std::chrono::seconds(std::time(nullptr))), format);
}

}  // namespace proctor
