#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "base/fd.hpp"

namespace proctor {

// The first byte picks one of a target's choices: "a" the first, "b" the second, and so on.
struct FuzzInput {
  FuzzInput(const std::uint8_t* data, std::size_t size)
      : letter(size == 0 ? 0 : static_cast<std::uint8_t>(data[0] - 'a')),
        text(size == 0 ? "" : std::string_view(reinterpret_cast<const char*>(data) + 1, size - 1)) {
  }

  [[nodiscard]] const auto& pick(const auto& choices) const {
    return choices.at(letter % choices.size());
  }

  std::size_t letter;
  std::string_view text;
};

// For a parser that takes two texts: what is before the first form feed, and what is after it.
inline std::pair<std::string, std::string> halves(std::string_view text) {
  const std::size_t at = text.find('\f');
  return {std::string(text.substr(0, at)),
          std::string(at == std::string_view::npos ? "" : text.substr(at + 1))};
}

// Cuts a stream where a network or a pipe might.
inline void in_pieces(std::string_view text, const Sink& sink) {
  for (std::size_t size = 1; !text.empty(); size = (size % 13) + 1) {
    sink(text.substr(0, size));
    text.remove_prefix(std::min(size, text.size()));
  }
}

inline void require(bool holds, const char* property, const char* file, int line) {
  if (holds) return;
  fmt::print(stderr, "{}:{}: this does not hold: {}\n", file, line, property);
  std::abort();
}

}  // namespace proctor

#define REQUIRE(...) \
  ::proctor::require(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

// The entry point of a target whose choices are functions of the text. Seeds name them by position,
// so add to the end.
#define FUZZ_ONE_OF(...)                                                              \
  extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) { \
    static constexpr std::array choices{__VA_ARGS__};                                 \
    const ::proctor::FuzzInput input(data, size);                                     \
    input.pick(choices)(input.text);                                                  \
    return 0;                                                                         \
  }
