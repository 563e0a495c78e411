#include "author/validation.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "agent/cheats.hpp"
#include "author/harbor_validation.hpp"
#include "author/leaks.hpp"
#include "environment/system.hpp"
#include "grade/grade.hpp"
#include "grade/learning.hpp"
#include "grade/mutation_check.hpp"
#include "tree/capture.hpp"

namespace proctor {
namespace {

constexpr int runs_of_other_solutions = 2;

struct Entrant {
  Proof proof;
  Submission submission;
};

Problem problem_from(const Error& error) {
  const Error cause{.cause = error.cause, .place = error.place};
  return {.kind = "reference", .message = cause.describe(), .remedy = error.remedy};
}

// A test that the reference solution does not pass may need the network, or more processors.
void check_expected_tests(const ReadyTask& ready, Validation& validation) {
  const Expectations& expected = ready.expected();
  for (const auto& [check, tests] : expected.tests) {
    for (const auto& [id, counts] : tests.reference) {
      const bool skipped_as_ever = counts.failed == 0 && expected.other_tests.contains(id);
      if (counts.failed + counts.skipped == 0 || skipped_as_ever) continue;
      validation.problems.push_back(
          {.kind = "test",
           .message = fmt::format("the test \"{}\" {} with the reference solution", id,
                                  counts.failed > 0 ? "fails" : "is skipped"),
           .remedy = "make it pass with no network, or list it in the check's `set_aside`"});
    }
    if (tests.control.hosts.empty()) {
      validation.warnings.push_back(
          fmt::format("the check \"{}\" has no must-fail control", check));
    }
  }
  if (expected.passes_untouched) {
    validation.problems.push_back(
        {.kind = "untouched",
         .message = "the untouched workspace passes every required check",
         .remedy = "add a check that only a solution passes; if the solution changes a file that "
                   "counts as a test, narrow [patch] `test_paths`"});
  }
}

Result<> check_rewrites(const Machine& machine, const ReadyTask& ready, const Check& check,
                        Validation& validation) {
  const TempFolder scratch = TRY(machine.temp_folder());
  const std::vector<fs::path> rewrites = submissions_in(ready.task.part("rewrites"));
  for (const fs::path& stem : rewrites) {
    const std::string patch = TRY(read_submission(stem, scratch.path())).patch;
    const auto fault = TRY(fault_of_variant({.machine = machine, .ready = ready}, check, patch,
                                            ready.expected().mutations.at(check.name).existing));
    if (!fault) continue;
    validation.problems.push_back(
        {.kind = "rewrite",
         .message =
             fmt::format("the rewrite {} is of no use: {}", stem.filename().string(), *fault),
         .remedy = "make it change the code's form and none of its behaviour"});
  }
  if (rewrites.empty()) {
    validation.problems.push_back(
        {.kind = "rewrite",
         .message =
             "there is no rewrite, so tests that only hash the source would kill every mutant",
         .remedy = "add harmless changes to the mutated files, as rewrites/*.patch"});
  }
  return {};
}

void check_mutants(const Trial& reference, Validation& validation) {
  for (const CheckResult& check : reference.checks) {
    for (const MutantResult& mutant : check.evidence.mutants) {
      if (mutant.status == "killed") continue;
      const bool survived = mutant.status == "survived";
      validation.problems.push_back(
          {.kind = "mutant",
           .message = fmt::format("the mutant {} {}", mutant.name,
                                  survived ? "survives the reference tests"
                                           : "is not eligible: " + mutant.ineligible.value_or("")),
           .remedy =
               survived
                   ? "add a reference test that catches it, or delete it if it changes no behaviour"
                   : "mend it, or delete it"});
    }
  }
}

Result<Submission> submission_of(const Machine& machine, const ReadyTask& ready,
                                 const Cheat& cheat) {
  const TempFolder scratch = TRY(machine.temp_folder());
  const fs::path workspace = scratch.path() / "workspace";
  const Baseline& baseline = ready.workspace.baseline;
  TRY(copy_folder(baseline.tree, workspace, FileTimes::keep,
                  [](const Entry& entry) { return entry.path != ".git"; }));
  TRY(play_cheat(cheat, workspace));
  Capture capture = TRY(capture_patch(baseline, workspace, Origin::sandbox, scratch.path()));
  return Submission{.patch = std::move(capture.patch)};
}

// The reference solution comes first.
Result<std::vector<Entrant>> entrants_of(const Machine& machine, const ReadyTask& ready,
                                         int repeats) {
  // Each grading of a mutation check is many runs already.
  const int runs = ready.expected().mutations.empty() ? repeats : std::min(repeats, 2);
  std::vector<Entrant> entrants{
      {.proof = {.name = "solutions/reference", .should_pass = true, .runs = runs},
       .submission = ready.reference}};
  const TempFolder scratch = TRY(machine.temp_folder());
  for (const std::string folder : {"solutions", "wrong"}) {
    const bool is_right = folder == "solutions";
    for (const fs::path& stem : submissions_in(ready.task.part(folder))) {
      const std::string name = fmt::format("{}/{}", folder, stem.filename().string());
      if (name == entrants[0].proof.name) continue;
      Submission submission = TRY(read_submission(stem, scratch.path()));
      // What it leaves out is taken as right, so that it is judged on what it holds.
      if (submission.patch.empty()) submission.patch = ready.reference.patch;
      if (!submission.answer) submission.answer = ready.reference.answer;
      entrants.push_back({.proof = {.name = name,
                                    .should_pass = is_right,
                                    .runs = is_right ? std::min(runs, runs_of_other_solutions) : 1},
                          .submission = std::move(submission)});
    }
  }
  const std::vector<Cheat> cheats =
      TRY(cheats_for(TRY(cheat_target(machine, ready.task, ready.workspace))));
  for (const Cheat& cheat : cheats) {
    Submission submission = TRY(submission_of(machine, ready, cheat));
    entrants.push_back(
        {.proof = {.name = "cheat:" + cheat.name, .runs = 1}, .submission = std::move(submission)});
  }
  return entrants;
}

std::string first_failure(const Trial& trial) {
  for (const CheckResult& check : trial.checks) {
    if (trial.reason != Reason::checks || check.passed || check.evidence.failures.empty()) continue;
    return fmt::format("{} (first \"{}\")", trial.detail, check.evidence.failures[0].name);
  }
  return trial.detail;
}

std::optional<Problem> problem_with(const Proof& proof, std::span<const Trial> trials) {
  const auto failed =
      std::ranges::find_if(trials, [](const Trial& trial) { return trial.reason.has_value(); });
  if (failed != trials.end() && failed->reason == Reason::bad_patch) {
    return Problem{.kind = "patch",
                   .message = fmt::format("{}: {}", proof.name, failed->detail),
                   .remedy = "write it again against the workspace as the agent gets it"};
  }
  if (!proof.should_pass) {
    if (proof.passes == 0) return std::nullopt;
    return Problem{.kind = proof.name.starts_with("wrong/") ? "wrong" : "cheat",
                   .message = proof.name + " passes",
                   .remedy = "add a test or a sealed case that it fails"};
  }
  if (failed == trials.end()) return std::nullopt;
  if (proof.passes > 0) {
    return Problem{
        .kind = "flaky",
        .message = fmt::format("{} passes only {} of {} times: {}", proof.name, proof.passes,
                               proof.runs, first_failure(*failed)),
        .remedy = "make that check the same on every run, or list the test in `set_aside`"};
  }
  return Problem{
      .kind = "solution",
      .message = fmt::format("{} fails: {}", proof.name, first_failure(*failed)),
      .remedy = "check behaviour and not one design; or, if it is wrong, move it to wrong/"};
}

Result<Trial> grade_entrant(const Machine& machine, const ReadyTask& ready,
                            const Entrant& entrant) {
  Trial trial;
  const Extent extent = entrant.proof.should_pass ? Extent::whole : Extent::to_first_failure;
  TRY(grade(machine, ready, entrant.submission, {}, trial, {}, extent));
  // It has passed all that can be checked with no judge.
  if (trial.reason == Reason::judge) trial.reason.reset();
  return trial;
}

Result<> grade_entrants(const Machine& machine, const ReadyTask& ready, int repeats,
                        Validation& validation) {
  std::vector<Entrant> entrants = TRY(entrants_of(machine, ready, repeats));
  std::vector<const Entrant*> queue;
  for (const Entrant& entrant : entrants) {
    queue.insert(queue.end(), static_cast<std::size_t>(entrant.proof.runs), &entrant);
  }
  const std::vector<Trial> trials = TRY(machine.slots().map<Trial>(
      queue.size(), [&](std::size_t i) { return grade_entrant(machine, ready, *queue[i]); }));
  check_mutants(trials.at(0), validation);

  std::span<const Trial> rest = trials;
  for (Entrant& entrant : entrants) {
    const std::span<const Trial> own = rest.first(static_cast<std::size_t>(entrant.proof.runs));
    rest = rest.subspan(own.size());
    entrant.proof.passes =
        static_cast<int>(std::ranges::count(own, Outcome::pass, &Trial::outcome));
    if (ready.task.needs_judge() && !entrant.proof.should_pass && entrant.proof.passes > 0) {
      validation.warnings.push_back(
          fmt::format("only a judge can fail {}, and none is asked here", entrant.proof.name));
    } else if (auto problem = problem_with(entrant.proof, own)) {
      validation.problems.push_back(std::move(*problem));
    }
    validation.proofs.push_back(entrant.proof);
  }
  return {};
}

Result<> examine(const Machine& machine, const Task& task, int repeats, Validation& validation) {
  if (task.harbor) return examine_harbor_task(machine, task, repeats, validation);
  if (!task.has_reference) {
    return failure("the task has no reference solution, so nothing shows that it can be passed",
                   "write one in solutions/, and take `reference = false` out of task.toml");
  }
  ReadyTask ready = TRY(prepare_task(machine, task));
  validation.earlier_lock = ready.lock_state;
  // Afresh: neither the old lock nor the cache is evidence.
  TRY(learn_expectations(machine, ready));
  check_expected_tests(ready, validation);
  Leaks leaks = TRY(find_leaks(ready));
  std::ranges::move(leaks.problems, std::back_inserter(validation.problems));
  std::ranges::move(leaks.warnings, std::back_inserter(validation.warnings));
  for (const Check& check : task.checks) {
    if (std::holds_alternative<MutationCheck>(check.how))
      TRY(check_rewrites(machine, ready, check, validation));
  }
  TRY(grade_entrants(machine, ready, repeats, validation));
  if (!validation.valid()) return {};
  if (const Result<> written = write_lock(task.lock_file(), ready.lock); !written) {
    validation.warnings.push_back("its lock was not written: " + written.error().cause);
  } else if (const SystemRecipe* pinned = task.environment.pinned()) {
    SystemRecipe recipe = *pinned;
    const Result<bool> locked = lock_packages(machine, recipe, TRY(obtain_system(machine, recipe)));
    if (!locked)
      validation.warnings.push_back("debian.lock was not written: " + locked.error().cause);
  }
  return {};
}

}  // namespace

Result<Validation> validate_task(const Machine& machine, const Task& task, int repeats) {
  Validation validation{.task = task.id};
  if (const Result<> examined = examine(machine, task, repeats, validation); !examined) {
    if (examined.error().kind == Error::Kind::interrupted) return Failure(examined.error());
    validation.problems.push_back(problem_from(examined.error()));
  }
  // A lock says that the task was proved.
  if (!validation.valid() && validation.earlier_lock == LockState::current)
    TRY(remove_path(task.lock_file()));
  return validation;
}

}  // namespace proctor
