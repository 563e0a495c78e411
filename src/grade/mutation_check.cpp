#include "grade/mutation_check.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "grade/each_test_mutation.hpp"
#include "grade/inspection.hpp"
#include "task/contents.hpp"

namespace proctor {
namespace {

constexpr int runs_for_validity = 3;

// The submission is the tests, so nothing of it is put back; hidden tests would kill mutants for
// it.
CheckFiles submitted_files(const Check& check) {
  const auto* mutation = std::get_if<MutationCheck>(&check.how);
  return {.only_hidden = mutation != nullptr ? mutation->driver : Strings(),
          .restore = Restore::nothing};
}

bool is_by_each_test(const Check& check) {
  const auto* mutation = std::get_if<MutationCheck>(&check.how);
  return mutation != nullptr && mutation->each_test;
}

struct Variant {
  std::string name;
  std::string patch;
};

Result<std::vector<Variant>> read_variants(const Subject& subject, const char* folder) {
  const TempFolder scratch = TRY(subject.machine.temp_folder());
  std::vector<Variant> variants;
  for (const fs::path& stem : submissions_in(subject.ready.task.part(folder))) {
    std::string patch = TRY(read_submission(stem, scratch.path())).patch;
    variants.push_back({.name = stem.filename(), .patch = std::move(patch)});
  }
  return variants;
}

// Mutants and rewrites go through just this, so they look alike from inside. Gives no run if the
// variant does not apply on top of the submission.
Result<std::optional<TestRun>> run_on_variant(const Subject& subject, const Check& check,
                                              const std::string& patch) {
  const TempFolder scratch = TRY(subject.machine.temp_folder());
  const Subject both = TRY(subject_of(subject.machine, subject.ready,
                                      {.patch = subject.submission.patch + patch}, scratch.path()));
  if (both.changes.rejection || both.changes.files.empty()) return std::nullopt;
  return TRY(run_tests(both, check, submitted_files(check),
                       is_by_each_test(check) ? changed_test_files(subject) : Strings()));
}

Checked invalid(Checked checked, const std::string& why) {
  checked.passed = false;
  checked.score = 0;
  checked.evidence.tests_valid = false;
  checked.evidence.summary = "the tests are not valid: " + why;
  return checked;
}

// All but those that fail in the untouched workspace too.
Tallies all_passing(const Tallies& seen, const Tallies& existing) {
  Tallies wanted = seen;
  for (auto& [id, counts] : wanted) {
    const std::int64_t excused = existing.contains(id) ? existing.at(id).failed : 0;
    const std::int64_t new_failures = std::max<std::int64_t>(0, counts.failed - excused);
    counts.failed -= new_failures;
    counts.passed += new_failures;
  }
  return wanted;
}

bool adds_a_test(const Tallies& seen, const Tallies& existing) {
  return std::ranges::any_of(seen, [&](const auto& test) {
    const auto old = existing.find(test.first);
    return test.second.passed > (old == existing.end() ? 0 : old->second.passed);
  });
}

Result<Checked> run_offered_tests(const Subject& subject, const Check& check, Tallies& passing) {
  if (changed_test_files(subject).empty()) return invalid({}, "the patch adds no test");
  const OfferedTests offered = TRY(offered_tests(subject, check, submitted_files(check)));
  passing = offered.wanted;
  const Checked checked = judge_tests(offered.run, check, passing);
  if (passing.empty()) {
    return invalid(checked, offered.are_listed ? "no test that the answer lists was run"
                                               : "no new test was run");
  }
  return checked.passed ? checked
                        : invalid(checked, "on the right code, " + checked.evidence.summary);
}

Result<Checked> run_all_tests(const Subject& subject, const Check& check, const Tallies& existing,
                              Tallies& passing) {
  const TestRun first = TRY(run_tests(subject, check, submitted_files(check)));
  passing = all_passing(first.tallies(), existing);
  const Checked checked = judge_tests(first, check, passing);
  if (!checked.passed) return invalid(checked, "on the right code, " + checked.evidence.summary);
  return adds_a_test(passing, existing) ? checked : invalid({}, "the patch adds no test");
}

// Gives the first run's verdict if they are valid. `passing` is then what passed in it.
Result<Checked> check_validity(const Subject& subject, const Check& check, const Tallies& existing,
                               Tallies& passing) {
  if (changes_production_code(subject)) return invalid({}, "the patch changes production code");
  Checked checked = TRY(is_by_each_test(check) ? run_offered_tests(subject, check, passing)
                                               : run_all_tests(subject, check, existing, passing));
  if (!checked.passed) return checked;

  // An empty patch is one more run on the code as it is.
  std::vector<Variant> harmless(runs_for_validity - 1);
  std::ranges::move(TRY(read_variants(subject, "rewrites")), std::back_inserter(harmless));
  const std::vector<Checked> runs = TRY(
      subject.machine.slots().map<Checked>(harmless.size(), [&](std::size_t i) -> Result<Checked> {
        const std::optional<TestRun> run = TRY(run_on_variant(subject, check, harmless[i].patch));
        const std::string where = harmless[i].name.empty()
                                      ? "run again"
                                      : fmt::format("on the rewrite \"{}\"", harmless[i].name);
        if (!run) return invalid({}, where + ", the patch does not apply");
        const Checked again = judge_tests(*run, check, passing);
        return again.passed ? again : invalid(again, where + ", " + again.evidence.summary);
      }));
  const auto failed = std::ranges::find(runs, false, &Checked::passed);
  return failed == runs.end() ? checked : *failed;
}

// A test that is skipped has noticed nothing. One that vanishes was cut short by a crash.
std::optional<std::string> killer_in(const TestRun& run, const Tallies& passing) {
  Tallies seen = run.tallies();
  std::optional<std::string> vanished;
  for (const auto& [id, count] : lost_passes(seen, passing)) {
    if (seen[id].failed > passing.at(id).failed) return id;
    if (!vanished && seen[id].skipped <= passing.at(id).skipped) vanished = id;
  }
  return vanished;
}

// With `each_test`, `unmoved` gets the tests that let it live.
Result<MutantResult> try_mutant(const Subject& subject, const Check& check, const Variant& mutant,
                                const ExpectedMutant& expected, const Tallies& passing,
                                Strings& unmoved) {
  const Strings& must_kill = std::get<MutationCheck>(check.how).must_kill;
  MutantResult result{.name = mutant.name,
                      .status = expected.ineligible ? "ineligible" : "survived",
                      .required = std::ranges::count(must_kill, mutant.name) > 0,
                      .ineligible = expected.ineligible};
  if (expected.ineligible) return result;
  const std::optional<TestRun> run = TRY(run_on_variant(subject, check, mutant.patch));
  if (!run) return result;
  result.timed_out = run->timed_out();
  if (!result.timed_out && is_by_each_test(check)) unmoved = tests_unmoved_by(*run, passing);
  if (!result.timed_out && unmoved.empty()) result.killed_by = killer_in(*run, passing);
  if (result.killed_by || (result.timed_out && expected.hangs_reference)) result.status = "killed";
  return result;
}

void score_mutants(const Check& check, Checked& checked) {
  const double threshold = std::get<MutationCheck>(check.how).threshold;
  Evidence& evidence = checked.evidence;
  std::int64_t eligible = 0;
  std::int64_t killed = 0;
  Strings required_alive;
  for (const MutantResult& mutant : evidence.mutants) {
    if (mutant.status != "ineligible") ++eligible;
    if (mutant.status == "killed") ++killed;
    if (mutant.required && mutant.status != "killed") required_alive.push_back(mutant.name);
  }
  checked.score = killed > 0 ? static_cast<double>(killed) / static_cast<double>(eligible) : 0;
  checked.passed = eligible > 0 && required_alive.empty() && checked.score >= threshold;
  evidence.tests_valid = true;
  evidence.expected = eligible;
  evidence.passed = killed;
  evidence.output.clear();
  evidence.summary = eligible == 0
                         ? "no mutant is eligible"
                         : fmt::format("{} of {} eligible mutants killed, where {:.0f}% must be",
                                       killed, eligible, threshold * 100);
  if (!required_alive.empty()) evidence.summary += "; these must be: " + join(required_alive, ", ");
}

Result<Checked> judge_mutation(const Subject& subject, const Check& check,
                               const ExpectedMutation& expected) {
  Tallies passing;
  Checked checked = TRY(check_validity(subject, check, expected.existing, passing));
  if (!checked.passed) return checked;
  const std::vector<Variant> mutants = TRY(read_variants(subject, "mutants"));
  std::vector<Strings> unmoved(mutants.size());
  checked.evidence.mutants =
      TRY(subject.machine.slots().map<MutantResult>(mutants.size(), [&](std::size_t i) {
        return try_mutant(subject, check, mutants[i], expected.mutants.at(mutants[i].name), passing,
                          unmoved[i]);
      }));
  for (std::size_t i = 0; i < mutants.size(); ++i) {
    const std::string why = fmt::format("it does not fail on the mutant \"{}\"", mutants[i].name);
    for (const std::string& test : unmoved[i]) {
      add_failure(checked.evidence, {.name = test, .status = "failed", .output = why});
    }
  }
  score_mutants(check, checked);
  return checked;
}

}  // namespace

Result<Tallies> existing_tests(const Subject& untouched, const Check& check) {
  if (is_by_each_test(check)) return {};
  return TRY(run_tests(untouched, check, submitted_files(check))).tallies();
}

Result<std::optional<std::string>> fault_of_variant(const Subject& untouched, const Check& check,
                                                    const std::string& patch,
                                                    const Tallies& existing) {
  constexpr const char* unusable = "it does not apply, or changes nothing";
  if (is_by_each_test(check)) {
    const TempFolder scratch = TRY(untouched.machine.temp_folder());
    const Changes changes =
        TRY(apply_patch(untouched.ready.workspace.baseline, patch, scratch.path()));
    return changes.files.empty() ? std::optional<std::string>(unusable) : std::nullopt;
  }
  const std::optional<TestRun> run = TRY(run_on_variant(untouched, check, patch));
  if (!run) return unusable;
  if (run->timed_out()) return "the existing tests hang on it";
  const Tallies seen = run->tallies();
  const auto lost = lost_passes(seen, existing);
  if (lost.empty()) return std::nullopt;
  const std::string& first = lost.begin()->first;
  return seen.contains(first) ? fmt::format("the existing test {} fails on it", first)
                              : "it does not build or load";
}

Result<Checked> check_mutation(const Subject& subject, const Check& check) {
  return judge_mutation(subject, check, subject.ready.expected().mutations.at(check.name));
}

Result<Checked> learn_mutation(const Subject& reference, const Check& check,
                               ExpectedMutation& expected) {
  const Subject untouched{.machine = reference.machine, .ready = reference.ready};
  expected.existing = TRY(existing_tests(untouched, check));
  const std::vector<Variant> mutants = TRY(read_variants(reference, "mutants"));
  const auto faults = TRY(
      reference.machine.slots().map<std::optional<std::string>>(mutants.size(), [&](std::size_t i) {
        return fault_of_variant(untouched, check, mutants[i].patch, expected.existing);
      }));
  // For this one judgement every timeout kills, since these are the tests that decide which do.
  for (std::size_t i = 0; i < mutants.size(); ++i) {
    expected.mutants[mutants[i].name] = {.ineligible = faults[i], .hangs_reference = true};
  }
  Checked checked = TRY(judge_mutation(reference, check, expected));
  for (const MutantResult& mutant : checked.evidence.mutants) {
    expected.mutants[mutant.name].hangs_reference = mutant.timed_out;
    if (mutant.status == "killed") continue;
    const std::string why = mutant.ineligible.value_or("it survives");
    add_failure(checked.evidence, {.name = mutant.name, .status = "failed", .output = why});
  }
  return checked;
}

}  // namespace proctor
