#pragma once

#include "syntax/tests.hpp"

namespace proctor {

// Its operands, one after another.
Tokens operands_of(const Assertion& assertion);
// The same for two assertions that demand the same, however they are spelt.
std::string meaning_of(const Assertion& assertion);
// Whether it can fail.
bool is_effective(const Assertion& assertion);
// Whether the test can fail because of something other than its own constants.
bool checks_something(const TestCase& test);

// Whether `now` is about the same thing as `old`, and accepts more.
bool is_weaker(const Assertion& now, const Assertion& old);
// Whether both demand that the same thing equal a constant, but not the same constant.
bool contradicts(const Assertion& now, const Assertion& old);
// Whether `now` is about the same thing as `old`, and no less exact.
bool keeps_subject(const Assertion& now, const Assertion& old);

}  // namespace proctor
