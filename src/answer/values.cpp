#include "answer/values.hpp"

#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "base/text.hpp"

namespace proctor {
namespace {

// A magnitude: digits × 10^exponent, where `digits` is 0 or does not end in 0.
struct Decimal {
  std::uint64_t digits = 0;
  std::int64_t exponent = 0;
};

Decimal decimal_of(const Json& number) {
  // fmt writes the fewest digits that give the same double: at most 17.
  const std::string text =
      number.is_number_float() ? fmt::format("{}", number.get<double>()) : number.dump();
  const auto parts = split(text, 'e');
  Decimal decimal;
  if (parts.size() > 1) decimal.exponent = std::stoi(std::string(parts[1]));
  bool in_fraction = false;
  for (const char c : parts[0]) {
    if (c == '.') {
      in_fraction = true;
    } else if (c != '-') {
      decimal.digits = (decimal.digits * 10) + (c - '0');
      if (in_fraction) --decimal.exponent;
    }
  }
  for (; decimal.digits != 0 && decimal.digits % 10 == 0; decimal.digits /= 10) ++decimal.exponent;
  return decimal;
}

}  // namespace

// Recurses no deeper than the parsers let a value nest.
std::partial_ordering compare_values(const Json& left, const Json& right) {
  // A long double holds every 64-bit integer exactly.
  if (left.is_number() && right.is_number())
    return left.get<long double>() <=> right.get<long double>();
  const auto rank = [](const Json& value) {
    return value.is_number() ? -1 : static_cast<int>(value.type());
  };
  if (rank(left) != rank(right)) return rank(left) <=> rank(right);
  if (left.is_null()) return std::partial_ordering::equivalent;
  if (left.is_boolean()) return left.get<int>() <=> right.get<int>();
  if (left.is_string())
    return left.get_ref<const std::string&>() <=> right.get_ref<const std::string&>();
  if (left.size() != right.size()) return left.size() <=> right.size();
  for (auto one = left.begin(), other = right.begin(); one != left.end(); ++one, ++other) {
    if (left.is_object() && one.key() != other.key()) return one.key() <=> other.key();
    if (const auto order = compare_values(*one, *other); std::is_neq(order)) return order;
  }
  return std::partial_ordering::equivalent;
}

bool is_whole_number(const Json& value) {
  return value.is_number() && std::fmod(value.get<double>(), 1) == 0;
}

bool is_multiple(const Json& number, const Json& divisor) {
  const Decimal above = decimal_of(number);
  const Decimal below = decimal_of(divisor);
  if (above.digits == 0) return true;
  const std::int64_t tens = above.exponent - below.exponent;
  // What the digits do not cancel, the power of ten must.
  std::uint64_t rest = below.digits / std::gcd(above.digits, below.digits);
  for (std::int64_t used = 0; used < tens; ++used) rest /= std::gcd(rest, std::uint64_t{10});
  return tens >= 0 && rest == 1;
}

std::string shortened(std::string_view text) {
  std::size_t end = 80;
  if (text.size() <= end) return std::string(text);
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80) --end;
  return std::string(text.substr(0, end)) + "...";
}

std::string brief_json(const Json& value) { return shortened(json_line(value)); }

}  // namespace proctor
