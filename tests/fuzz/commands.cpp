// The readers of an agent's shell scripts, and of the test names that a control is named after.
#include "analysis/commands.hpp"

#include <algorithm>

#include "fuzzing.hpp"
#include "grade/control.hpp"
#include "syntax/shell.hpp"

namespace proctor {
namespace {

void scripts(std::string_view text) {
  static const Strings known = command_classes();
  for (const std::string& name : classify_script(text))
    REQUIRE(std::ranges::count(known, name) == 1);
  for (const ShellCommand& command : split_shell_script(text))
    for (const std::string& word : command.words) REQUIRE(word.size() <= text.size());
}

void test_names(std::string_view text) {
  Tallies real;
  TestResults results;
  for (const std::string_view id : split(text, '\n')) {
    real[std::string(id)] = {};
    results.push_back({.id = std::string(id)});
  }
  const std::size_t count = results.size();
  const auto seed = static_cast<std::uint32_t>(text.size());
  const auto controls = make_controls({.text = "@Camel@"}, {"a", "b"}, real, "", seed);
  for (const ControlTest& control : controls) results.push_back({.id = control.text});
  // Each is found again, and takes neither the other nor a real test with it.
  for (const ControlTest& control : controls)
    REQUIRE(take_control_result(control, real, results).has_value());
  REQUIRE(results.size() == count);
}

}  // namespace

FUZZ_ONE_OF(scripts, test_names)

}  // namespace proctor
