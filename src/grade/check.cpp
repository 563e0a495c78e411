#include "grade/check.hpp"

#include <fmt/format.h>

#include "grade/answer_check.hpp"
#include "grade/cases_check.hpp"
#include "grade/command_check.hpp"
#include "grade/mutation_check.hpp"
#include "grade/structure_check.hpp"
#include "grade/tests_check.hpp"
#include "grade/verifier_check.hpp"

namespace proctor {
namespace {

struct Kind {
  Strength strength;
  Result<Checked> (*run)(const Subject&, const Check&);
};

const Kind& kind_of(const Check& check) {
  static const std::map<std::string, Kind> kinds{
      {"answer", {.strength = Strength::sealed, .run = check_final_answer}},
      {"cases", {.strength = Strength::sealed, .run = check_cases}},
      {"structure", {.strength = Strength::sealed, .run = check_code_structure}},
      {"command", {.strength = Strength::guarded, .run = check_command}},
      {"mutation", {.strength = Strength::guarded, .run = check_mutation}},
      {"verifier", {.strength = Strength::guarded, .run = check_verifier}},
      {"tests", {.strength = Strength::guarded, .run = check_tests}}};
  return kinds.at(check.kind);
}

}  // namespace

Result<Subject> subject_of(const Machine& machine, const ReadyTask& ready, Submission submission,
                           const fs::path& scratch) {
  Changes changes = TRY(apply_patch(ready.workspace.baseline, submission.patch, scratch));
  TRY(machine.sandbox().adopt(changes.folder));
  return Subject{.machine = machine,
                 .ready = ready,
                 .submission = std::move(submission),
                 .changes = std::move(changes)};
}

Subject reference_subject(const Machine& machine, const ReadyTask& ready) {
  return {.machine = machine,
          .ready = ready,
          .submission = ready.reference,
          .changes = ready.reference_changes};
}

Strength strength_of(const Check& check) { return kind_of(check).strength; }

Result<Checked> run_check(const Subject& subject, const Check& check) {
  for (int round = 1;; ++round) {
    Checked checked = TRY(kind_of(check).run(subject, check));
    if (checked.passed && round < check.repeat) continue;
    if (check.repeat > 1) {
      checked.evidence.notes.push_back(fmt::format("this is run {} of {}", round, check.repeat));
    }
    if (checked.passed) checked.evidence.output.clear();
    return checked;
  }
}

Checked checked_by_rules(const std::vector<RuleOutcome>& rules, std::string_view noun) {
  Checked checked;
  std::int64_t held = 0;
  for (const RuleOutcome& rule : rules) {
    if (rule.holds) {
      ++held;
    } else {
      add_failure(checked.evidence,
                  {.name = rule.name, .status = "failed", .output = rule.message});
    }
  }
  checked.passed = held > 0 && held == std::ssize(rules);
  checked.score = held > 0 ? static_cast<double>(held) / static_cast<double>(rules.size()) : 0;
  checked.evidence.expected = std::ssize(rules);
  checked.evidence.passed = held;
  checked.evidence.summary = fmt::format("{} of {} met", held, counted(rules.size(), noun));
  return checked;
}

}  // namespace proctor
