#include "mine/drop.hpp"

#include <map>

namespace proctor {
namespace {

const std::map<Drop::Reason, DropExplanation>& drop_explanations() {
  using enum Drop::Reason;
  static const std::map<Drop::Reason, DropExplanation> table{
      {no_parent,
       {.name = "no_parent",
        .cause = "there is no parent commit to start from",
        .remedy = "in a shallow clone, run `git fetch --unshallow`",
        .is_bad_input = true}},
      {unreadable,
       {.name = "unreadable",
        .cause = "the clone lacks some of the commit's files",
        .remedy = "clone the repository again, with no --filter",
        .is_bad_input = true}},
      {no_source,
       {.name = "no_source",
        .cause = "no source code changes",
        .remedy = "if source files were taken for tests, narrow --test-path"}},
      {no_tests,
       {.name = "no_tests",
        .cause = "no test changes",
        .remedy = "name the files that are tests with --test-path"}},
      {too_large,
       {.name = "too_large",
        .cause = "the change is too large",
        .remedy = "raise --max-lines or --max-files"}},
      {other_work,
       {.name = "other_work",
        .cause = "the subject names another kind of work",
        .remedy = "name the commit with --commit"}},
      {nested_tests,
       {.name = "nested_tests",
        .cause = "inline tests change inside another item, where they cannot be replaced",
        .remedy = "write that task yourself"}},
      {no_structure,
       {.name = "no_structure",
        .cause = "no definition or import is added, moved or removed",
        .remedy = "write that task yourself, with a `query` assertion"}},
      {unknown_runner,
       {.name = "unknown_runner",
        .cause = "the test runner is unknown",
        .remedy = "give --runner, or your own command with --run",
        .is_bad_input = true}},
      {missing_tool,
       {.name = "missing_tool",
        .cause = "a tool is missing",
        .remedy = "install it, or name another with --tool",
        .is_bad_input = true}},
      {install_failed,
       {.name = "install_failed",
        .cause = "the install failed",
        .remedy =
            "give the commands that install the dependencies with --setup, and any program from "
            "outside /usr with --tool",
        .is_bad_input = true}},
      {tests_do_not_run,
       {.name = "tests_do_not_run",
        .cause = "the tests do not run, even with the fix",
        .remedy = "mend the guess with --setup, --build, --runner, --arg or --variable",
        .is_bad_input = true}},
      {fails_with_fix,
       {.name = "fails_with_fix",
        .cause = "the tests that might show the bug fail with the fix too",
        .remedy = "give them what they lack with --setup, --variable or --tool"}},
      {passes_before,
       {.name = "passes_before",
        .cause = "the tests pass without the fix",
        .remedy =
            "if other tests show the bug, give --whole-suite or --arg; else try --kind refactor"}},
      {hangs,
       {.name = "hangs",
        .cause = "the tests run past their time limit",
        .remedy = "give --timeout; a hang without the fix then counts as a failure"}},
      {flaky,
       {.name = "flaky",
        .cause = "no test fails before and passes after every time",
        .remedy = "on a busy machine, give --retry with -n 1"}},
      {changes_behaviour,
       {.name = "changes_behaviour",
        .cause = "the tests do not pass both before and after",
        .remedy = "try --kind fix"}},
      {adds_interface,
       {.name = "adds_interface",
        .cause = "the tests do not load without the change, so any test would catch it",
        .remedy = "try --kind fix"}},
      {not_valid,
       {.name = "not_valid",
        .cause = "the task does not validate",
        .remedy =
            "leave a test out with --set-aside, take a leak away with --setup, or give --retry"}},
  };
  return table;
}

}  // namespace

std::unexpected<Drop> dropped(Drop::Reason reason, std::string detail) {
  return std::unexpected(Drop{.reason = reason, .detail = std::move(detail)});
}

const DropExplanation& explain(Drop::Reason reason) { return drop_explanations().at(reason); }

std::optional<Drop::Reason> drop_reason_named(std::string_view name) {
  for (const auto& [reason, explanation] : drop_explanations()) {
    if (explanation.name == name) return reason;
  }
  return std::nullopt;
}

}  // namespace proctor
