#pragma once

#include <cstdint>

#include "base/json.hpp"

namespace proctor {

// What a provider counted. The four kinds of token do not overlap.
struct Usage {
  std::int64_t calls = 0;
  std::int64_t input = 0;
  std::int64_t cache_read = 0;
  std::int64_t cache_write = 0;
  std::int64_t output = 0;

  [[nodiscard]] std::int64_t tokens() const { return input + cache_read + cache_write + output; }
  [[nodiscard]] std::int64_t prompt_tokens() const { return input + cache_read + cache_write; }
  Usage& operator+=(const Usage& more);
  bool operator==(const Usage&) const = default;
};

void to_json(Json& json, const Usage& usage);
void from_json(const Json& json, Usage& usage);

}  // namespace proctor
