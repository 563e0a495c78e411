#pragma once

#include <optional>
#include <string_view>

namespace proctor {

// What a command says of the tests that it ran. The total is above 0.
struct PrintedCounts {
  double passed = 0;
  double failed = 0;  // errors too
  double total = 0;
};

// From output that is a JSON object or a JUnit report, or else from all its phrases such as
// "3 passed" and "1 error".
std::optional<PrintedCounts> printed_counts(std::string_view output);

}  // namespace proctor
