#include "grade/learning.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "grade/mutation_check.hpp"
#include "grade/tests_check.hpp"

namespace proctor {
namespace {

Failure reference_fails(const Check& check, const Evidence& evidence) {
  std::string cause = fmt::format("the reference solution fails the check \"{}\": {}", check.name,
                                  evidence.summary);
  const Miss first = evidence.failures.empty() ? Miss() : evidence.failures.front();
  if (!first.name.empty())
    cause += fmt::format("\n{}: {}", first.name, last_lines(first.output, 10));
  if (first.output.empty() && !evidence.output.empty()) {
    cause += "\nIts log ends:\n" + abridge(last_lines(evidence.output, 15), 1500);
  }
  return failure(cause,
                 "mend the check or the solution; install what the check needs, and name a program "
                 "from outside /usr in [environment] `tools`");
}

Result<Checked> learn_from_reference(const Subject& reference, const Check& check,
                                     Expectations& expected) {
  if (std::holds_alternative<TestCommand>(check.how)) {
    return learn_tests(reference, check, expected.tests[check.name]);
  }
  if (std::holds_alternative<MutationCheck>(check.how)) {
    return learn_mutation(reference, check, expected.mutations[check.name]);
  }
  return run_check(reference, check);
}

// The workspace's own tests, with no hidden file in sight, before and after the reference solution.
Result<> learn_required_tests(const Subject& untouched, const Subject& reference,
                              const Check& check, Expectations& expected) {
  const CheckFiles files{.only_hidden = Strings(), .restore = Restore::base_tests};
  const Tallies before = TRY(run_tests(untouched, check, files)).tallies();
  if (before.empty()) return {};
  Tallies after = TRY(run_tests(reference, check, files)).tallies();
  for (const auto& [id, counts] : before) {
    const bool is_required = counts.passed > 0 && after[id].passed >= counts.passed;
    (is_required ? expected.required_tests : expected.other_tests).insert(id);
    if (counts.passed > 0 && expected.tests.contains(check.name)) {
      expected.tests[check.name].passed_untouched.insert(id);
    }
  }
  return {};
}

Result<> learn_from_untouched(const Subject& untouched, Expectations& expected) {
  const Task& task = untouched.ready.task;
  bool fails_sealed = false;
  // No work leaves a rubric nothing to judge.
  bool fails = task.needs_judge();
  for (const Check& check : task.checks) {
    if (check.rubric() != nullptr) continue;
    const bool is_sealed = strength_of(check) == Strength::sealed;
    bool passed = true;
    if (std::holds_alternative<TestCommand>(check.how)) {
      passed = TRY(learn_untouched_tests(untouched, check, expected.tests[check.name]));
    } else if (check.required && !(is_sealed ? fails_sealed : fails)) {
      passed = TRY(run_check(untouched, check)).passed;
    }
    fails = fails || (check.required && !passed);
    fails_sealed = fails_sealed || (check.required && !passed && is_sealed);
  }
  const bool has_cases = std::ranges::any_of(task.checks, [](const Check& check) {
    return check.required && std::holds_alternative<CasesCheck>(check.how);
  });
  expected.sealed = fails_sealed && (has_cases || !task.needs_patch);
  expected.passes_untouched = !fails;
  return {};
}

}  // namespace

Result<> learn_expectations(const Machine& machine, ReadyTask& ready) {
  Expectations& expected = ready.lock.expectations;
  const Subject reference = reference_subject(machine, ready);
  const Subject untouched{.machine = machine, .ready = ready};
  for (const Check& check : ready.task.checks) {
    if (check.rubric() != nullptr || !ready.task.has_reference) continue;
    const Checked checked = TRY(learn_from_reference(reference, check, expected));
    if (check.required && !checked.passed) return reference_fails(check, checked.evidence);
  }
  for (const Check& check : ready.task.checks) {
    if (check.tests() != nullptr) TRY(learn_required_tests(untouched, reference, check, expected));
  }
  return learn_from_untouched(untouched, expected);
}

}  // namespace proctor
