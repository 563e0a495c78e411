#pragma once

#include "grade/test_run.hpp"

namespace proctor {

// The tests that a submission offers to a mutation check with `each_test`.
struct OfferedTests {
  TestRun run;     // of the files that it changed, with only those tests' results
  Tallies wanted;  // a pass for each that was not skipped
  bool are_listed = false;
};

// The test files that the submission adds or changes.
Strings changed_test_files(const Subject& subject);

// Those that its answer lists, or else those that its files did not have before.
Result<OfferedTests> offered_tests(const Subject& subject, const Check& check,
                                   const CheckFiles& files);

// The offered tests that the run does not show to fail.
Strings tests_unmoved_by(const TestRun& run, const Tallies& wanted);

}  // namespace proctor
