#pragma once

#include <fmt/format.h>

#include "base/digest.hpp"

namespace proctor {

// For formats that name things by UUIDs: one of version 8, which is the same for the same name.
inline std::string derived_uuid(std::string_view name) {
  const std::string hex = sha256(name);
  return fmt::format("{}-{}-8{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3),
                     hex.substr(15, 3), hex.substr(18, 12));
}

}  // namespace proctor
