#pragma once

#include "grade/check_sandbox.hpp"
#include "runner/definition.hpp"
#include "runner/report.hpp"

// One run of a test runner, and how it compares with another.
namespace proctor {

// The shipped runner with the check's own choices, or the author's command as a runner.
Result<Runner> runner_for(const TestCommand& command);

struct TestRun {
  Execution execution;
  TestResults results;                    // only those that count
  TestResults unlisted;                   // those that the check's list leaves out
  std::optional<std::string> unreadable;  // why there is no report

  [[nodiscard]] Tallies tallies() const;
  // Going over a limit counts as a timeout does: a loop that never ends may do either.
  [[nodiscard]] bool timed_out() const { return execution.was_stopped(); }
};

// `paths` follow the runner's arguments. Requires: the check runs tests.
Result<TestRun> run_tests(const Subject& subject, const Check& check, CheckFiles files,
                          const Strings& paths = {});

Tallies tally(const TestResults& results);

// By id, how many of the passes in `expected` are not in `seen`. A pass beside a new failure of the
// same id is no pass.
std::map<std::string, std::int64_t> lost_passes(const Tallies& seen, const Tallies& expected);

// Passes when the run ended in time and lost no pass. The exit status decides nothing.
Checked judge_tests(const TestRun& run, const Check& check, const Tallies& expected);

}  // namespace proctor
