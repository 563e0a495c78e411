#pragma once

#include "grade/evidence.hpp"
#include "grade/ready_task.hpp"

namespace proctor {

// The work that a check is run on. With only a machine and a task, it is the untouched workspace.
struct Subject {
  const Machine& machine;
  const ReadyTask& ready;
  Submission submission;
  Changes changes;
  fs::path records;  // where logs are kept; empty if they are not
  ControlSeeds seeds;
};

struct Checked {
  bool passed = false;
  double score = 0;
  // It hung, crashed or reported nothing, which a broken machine could cause as well as the code.
  bool broke = false;
  Evidence evidence;
  std::vector<Finding> findings;
};

// Applies the patch. The result lives in `scratch`, an empty folder.
Result<Subject> subject_of(const Machine& machine, const ReadyTask& ready, Submission submission,
                           const fs::path& scratch);
Subject reference_subject(const Machine& machine, const ReadyTask& ready);

// Requires: it is no rubric.
Strength strength_of(const Check& check);

// Runs a check of any kind but a rubric as often as it asks, each time afresh.
Result<Checked> run_check(const Subject& subject, const Check& check);

// For a check that is a list of rules, each of which holds or does not.
struct RuleOutcome {
  std::string name;
  bool holds = false;
  std::string message;
};
Checked checked_by_rules(const std::vector<RuleOutcome>& rules, std::string_view noun);

}  // namespace proctor
