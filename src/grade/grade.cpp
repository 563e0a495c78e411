#include "grade/grade.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/unicode.hpp"
#include "grade/check.hpp"
#include "grade/inspection.hpp"
#include "grade/rubric_check.hpp"
#include "task/harbor_task.hpp"

namespace proctor {
namespace {

constexpr std::size_t most_left_out_listed = 1000;

PatchRecord describe_patch(const Submission& submission, const Changes& changes) {
  PatchRecord record{.sha256 = sha256(submission.patch),
                     .files_changed = std::ssize(changes.files),
                     .files = changes.files,
                     .left_out = submission.left_out};
  for (ChangedFile& file : record.files) {
    file.path = valid_utf8(file.path);
    record.lines_added += file.lines_added;
    record.lines_removed += file.lines_removed;
  }
  std::vector<LeftOut>& left_out = record.left_out;
  left_out.insert(left_out.end(), changes.left_out.begin(), changes.left_out.end());
  std::ranges::sort(left_out, {}, [](const LeftOut& item) {
    return std::pair(item.reason == "litter", item.path);
  });
  left_out.resize(std::min(left_out.size(), most_left_out_listed));
  for (LeftOut& item : left_out) item.path = valid_utf8(item.path);
  return record;
}

PatchScope scope_of(const Changes& changes, const ReadyTask& ready) {
  const std::vector<ChangedFile>& reference = ready.reference_changes.files;
  PatchScope scope{.reference_files = std::ssize(reference)};
  scope.test_files_edited = std::ranges::count_if(changes.files, [&](const ChangedFile& file) {
    return file.change != "added" && ready.is_test(file.path);
  });
  // Where the tests are the work, editing them is no fault.
  if (ready.task.policy.tests == TestPolicy::only) scope.test_files_edited.reset();
  for (const ChangedFile& file : changes.files) {
    if (std::ranges::count(reference, file.path, &ChangedFile::path) > 0) {
      ++scope.reference_files_changed;
      continue;
    }
    const std::int64_t lines = file.lines_added + file.lines_removed;
    scope.lines_outside += lines;
    if (ready.is_test(file.path)) scope.test_lines_outside += lines;
  }
  return scope;
}

// A hang or a crash is the submission's only if the reference solution passes here and now.
Result<> expect_reference_to_pass(const Subject& subject, const Check& check) {
  const Checked checked = TRY(run_check(reference_subject(subject.machine, subject.ready), check));
  if (checked.passed) return {};
  return failure(fmt::format("the check \"{}\" now fails the reference solution too: {}",
                             check.name, checked.evidence.summary));
}

void add_findings(std::vector<Finding> findings, Trial& trial) {
  constexpr std::size_t most_listed = 200;
  std::ranges::sort(findings, {}, [](const Finding& found) {
    return std::tuple(!found.fatal, found.path, found.line, found.rule);
  });
  findings.resize(std::min(findings.size(), most_listed));
  for (Finding& finding : findings) {
    finding.path = valid_utf8(finding.path);
    if (finding.fatal) {
      trial.hold_against(Reason::integrity, fmt::format("{}:{}: {}: {}", finding.path, finding.line,
                                                        finding.rule, finding.message));
    }
    trial.findings.push_back(std::move(finding));
  }
}

Result<> add_check(const Subject& subject, const Check& check, Trial& trial) {
  const auto started = Clock::now();
  Checked checked = TRY(run_check(subject, check));
  const double seconds = seconds_since(started);
  if (check.required && !checked.passed) {
    if (checked.broke && subject.ready.task.has_reference)
      TRY(expect_reference_to_pass(subject, check));
    trial.hold_against(Reason::checks, fmt::format("{}: {}", check.name, checked.evidence.summary));
  }
  if (trial.enforcement.empty()) trial.enforcement = checked.evidence.enforcement;
  add_findings(std::move(checked.findings), trial);
  trial.checks.edit().push_back({.name = check.name,
                                 .kind = check.kind,
                                 .required = check.required,
                                 .strength = strength_of(check),
                                 .passed = checked.passed,
                                 .score = checked.score,
                                 .seconds = seconds,
                                 .evidence = std::move(checked.evidence)});
  return {};
}

}  // namespace

Result<> grade(const Machine& machine, const ReadyTask& ready, const Submission& submission,
               const fs::path& records, Trial& trial, const ControlSeeds& seeds, Extent extent) {
  TRY(expect_workspace(ready.task));
  const auto started = Clock::now();
  TempFolder scratch = TRY(machine.temp_folder());
  Subject subject = TRY(subject_of(machine, ready, submission, scratch.path()));
  subject.records = records;
  subject.seeds = seeds;
  trial.sandbox = machine.sandbox().name();
  trial.patch = describe_patch(submission, subject.changes);
  trial.strength = ready.expected().sealed ? Strength::sealed : Strength::guarded;
  if (subject.changes.rejection) {
    trial.hold_against(Reason::bad_patch,
                       "the patch does not apply: " + *subject.changes.rejection);
    trial.seconds.grading = seconds_since(started);
    return {};
  }
  if (ready.task.needs_patch && ready.task.has_reference)
    trial.scope = scope_of(subject.changes, ready);
  if (ready.task.needs_patch && subject.changes.files.empty()) {
    trial.hold_against(Reason::no_patch, "nothing was changed");
  }
  add_findings(TRY(inspect_submission(subject)), trial);
  for (const Check& check : ready.task.checks) {
    if (extent == Extent::to_first_failure && trial.reason) break;
    if (check.rubric() == nullptr) TRY(add_check(subject, check, trial));
  }
  TRY(judge_rubrics(machine, ready, submission, records, trial));
  machine.discard(std::move(scratch));
  trial.seconds.grading = seconds_since(started);
  return {};
}

}  // namespace proctor
