#pragma once

#include "mine/fix.hpp"
#include "runner/report.hpp"

namespace proctor {

// What someone who met the bug would have seen, in Markdown: the subjects of the tests that fail
// without the fix, and what went wrong in one or two. Empty if they only fail to load.
std::string describe_symptoms(const Fix& fix, const TestResults& failures);

}  // namespace proctor
