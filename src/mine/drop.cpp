#include "mine/drop.hpp"

#include <map>

namespace proctor {
namespace {

const std::map<Drop::Reason, DropExplanation>& drop_explanations() {
  using enum Drop::Reason;
  static const std::map<Drop::Reason, DropExplanation> table{
      {no_parent,
       {"no_parent", "there is no parent commit to start from",
        "in a shallow clone, run `git fetch --unshallow`", true}},
      {unreadable,
       {"unreadable", "the clone lacks some of the commit's files",
        "clone the repository again, with no --filter", true}},
      {no_source,
       {"no_source", "no source code changes",
        "if source files were taken for tests, narrow --test-path"}},
      {no_tests, {"no_tests", "no test changes", "name the files that are tests with --test-path"}},
      {too_large, {"too_large", "the change is too large", "raise --max-lines or --max-files"}},
      {other_work,
       {"other_work", "the subject names another kind of work", "name the commit with --commit"}},
      {nested_tests,
       {"nested_tests", "inline tests change inside another item, where they cannot be replaced",
        "write that task yourself"}},
      {no_structure,
       {"no_structure", "no definition or import is added, moved or removed",
        "write that task yourself, with a `query` assertion"}},
      {unknown_runner,
       {"unknown_runner", "the test runner is unknown",
        "give --runner, or your own command with --run", true}},
      {missing_tool,
       {"missing_tool", "a tool is missing", "install it, or name another with --tool", true}},
      {install_failed,
       {"install_failed", "the install failed",
        "give the commands that install the dependencies with --setup, and any program from "
        "outside /usr with --tool",
        true}},
      {tests_do_not_run,
       {"tests_do_not_run", "the tests do not run, even with the fix",
        "mend the guess with --setup, --build, --runner, --arg or --variable", true}},
      {fails_with_fix,
       {"fails_with_fix", "the tests that might show the bug fail with the fix too",
        "give them what they lack with --setup, --variable or --tool"}},
      {passes_before,
       {"passes_before", "the tests pass without the fix",
        "if other tests show the bug, give --whole-suite or --arg; else try --kind refactor"}},
      {hangs,
       {"hangs", "the tests run past their time limit",
        "give --timeout; a hang without the fix then counts as a failure"}},
      {flaky,
       {"flaky", "no test fails before and passes after every time",
        "on a busy machine, give --retry with -n 1"}},
      {changes_behaviour,
       {"changes_behaviour", "the tests do not pass both before and after", "try --kind fix"}},
      {adds_interface,
       {"adds_interface", "the tests do not load without the change, so any test would catch it",
        "try --kind fix"}},
      {not_valid,
       {"not_valid", "the task does not validate",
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
