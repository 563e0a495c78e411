#include "release/verdict_audit.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/files.hpp"
#include "grade/grade.hpp"
#include "grade/rubric_check.hpp"
#include "grade/rubric_tally.hpp"
#include "report/verdict_text.hpp"

namespace proctor {
namespace {

// None unless every item has a vote in every sample.
std::vector<std::vector<JudgeVote>> samples_in(const Judgement& judgement,
                                               const RubricCheck& rubric) {
  if (judgement.items.empty() || judgement.items.size() != rubric.items.size()) return {};
  std::vector<std::vector<JudgeVote>> samples(judgement.items.front().votes.size());
  for (const JudgedItem& item : judgement.items) {
    if (item.votes.size() != samples.size()) return {};
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const JudgeVote& vote = item.votes[i];
      if (!samples[i].empty() && samples[i].front().judge != vote.judge) return {};
      samples[i].push_back(vote);
    }
  }
  return samples;
}

// Puts in the trial what the recorded votes come to, so that the grading asks no judge.
void recount_votes(const Task& task, const Trial& recorded, Trial& trial) {
  for (const Check& check : task.checks) {
    const auto before = std::ranges::find(recorded.checks, check.name, &CheckResult::name);
    if (check.rubric() == nullptr || before == recorded.checks.end()) continue;
    CheckResult result{.name = check.name,
                       .kind = check.kind,
                       .required = check.required,
                       .decided = before->decided};
    const auto samples =
        samples_in(before->evidence.judgement.value_or(Judgement()), *check.rubric());
    if (!samples.empty())
      show_judgement(*check.rubric(), tally_rubric(*check.rubric(), samples), result);
    if (result.required && result.decided && !result.passed) {
      trial.hold_against(Reason::checks, check.name);
    }
    trial.checks.edit().push_back(std::move(result));
  }
}

// All that a table takes from the grading, by a description of each.
std::map<std::string, Json> facts_of(const Trial& trial) {
  const Json json = trial;
  std::map<std::string, Json> facts{{"the strength", json.at("strength")}};
  for (const char* field : {"files", "files_changed", "lines_added", "lines_removed"}) {
    facts[fmt::format("the patch's `{}`", field)] = member(json.at("patch"), field);
  }
  for (const auto& [field, value] : json.at("scope").items()) {
    facts[fmt::format("the scope's `{}`", field)] = value;
  }
  std::set<std::string> fatal;
  for (const Finding& finding : trial.findings) {
    if (finding.fatal) fatal.insert(finding.rule);
  }
  facts["the fatal findings"] = fatal;
  for (const Json& check : json.at("checks")) {
    const auto note = [&](const char* field, const Json& value) {
      facts[fmt::format("`{}` of the check \"{}\"", field, text_member(check, "name"))] = value;
    };
    for (const char* field : {"kind", "required", "passed", "score"}) note(field, check.at(field));
    const Json& evidence = check.at("evidence");
    for (const char* field : {"regressions", "tests_valid", "judgement"}) {
      note(field, evidence.at(field));
    }
    note("seed", member(evidence.at("control"), "seed"));
    Strings mutants;
    for (const Json& mutant : evidence.at("mutants")) mutants.push_back(mutant.at("status"));
    note("mutants", mutants);
  }
  return facts;
}

Strings differences_between(const Trial& recorded, const Trial& again) {
  if (recorded.reason != again.reason) {
    return {fmt::format("it is recorded as {}, and grading it again gives {}{}{}",
                        outcome_text(recorded), outcome_text(again),
                        again.detail.empty() ? "" : ": ", again.detail)};
  }
  std::map<std::string, Json> claimed = facts_of(recorded);
  std::map<std::string, Json> found = facts_of(again);
  for (const auto& [what, value] : claimed) found.try_emplace(what);
  Strings differences;
  for (const auto& [what, value] : found) {
    // Older records lack a scope or some of it, and count edits where the tests are the work.
    if (claimed[what] == value || (claimed[what].is_null() && what.starts_with("the scope")) ||
        (value.is_null() && what == "the scope's `test_files_edited`")) {
      continue;
    }
    differences.push_back(fmt::format("{} is recorded as {}, and grading it again gives {}", what,
                                      abridge(json_line(claimed[what]), 120),
                                      abridge(json_line(value), 120)));
  }
  return differences;
}

}  // namespace

Result<Strings> differences_on_regrading(const Machine& machine, const ReadyTask& ready,
                                         const Trial& recorded, const fs::path& folder) {
  Submission submission{.left_out = recorded.patch.value_or(PatchRecord()).left_out};
  submission.patch = TRY(read_input_file(folder / "patch.diff"));
  if (is_file(folder / "answer.txt")) submission.answer = TRY(read_file(folder / "answer.txt"));
  ControlSeeds seeds;
  for (const CheckResult& check : recorded.checks) {
    if (check.evidence.control) seeds[check.name] = check.evidence.control->seed;
  }
  // How the agent's work ended cannot be repeated, so it stands.
  Trial again;
  if (recorded.reason && *recorded.reason < Reason::no_patch) again.reason = recorded.reason;
  recount_votes(ready.task, recorded, again);
  TRY(grade(machine, ready, submission, {}, again, seeds));
  return differences_between(recorded, again);
}

}  // namespace proctor
