#pragma once

#include "base/json.hpp"
#include "mine/fix.hpp"

namespace proctor {

// What a commit does to the code's structure. Each assertion holds after it, and not before.
struct Restructuring {
  Json assertions = Json::array();  // as a `structure` check takes them
  Strings demands;                  // the same in words
};

Restructuring restructuring_of(const Fix& fix);

}  // namespace proctor
