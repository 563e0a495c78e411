#pragma once

#include "analysis/metrics.hpp"

namespace proctor {

// Why a counted trial did not pass. An incomplete one has its reason alone. One that failed has
// each that applies of "tests", "mutation", "answer", "structure", "rubric:AXIS", "integrity" and
// "bad_patch".
Strings causes_of(const Trial& trial);

// One class of shell command, set against the pass rate.
struct CommandUse {
  int commands = 0;
  Passes with;  // the trials that ran one
  Passes without;
  std::optional<double> mean_when_passed;
  std::optional<double> mean_when_not;
};

// Over all of an agent's counted trials.
struct Failures {
  int not_passed = 0;
  std::map<std::string, int> reasons;          // each trial has one
  std::map<std::string, int> causes;           // and any number of these
  std::map<std::string, int> integrity_rules;  // trials with a fatal finding, by rule
  std::optional<double> recall_when_passed;
  std::optional<double> recall_when_not;
  int trajectories = 0;
  std::map<std::string, CommandUse> commands;  // empty without a trajectory
};

Failures failures_of(const Rows& rows);

// Tasks that tell no agents apart: every ranked agent attempted them, and all trials agree.
struct Extremes {
  Strings all_pass;
  Strings none_pass;
};

Extremes extremes_of(const Results& results);

}  // namespace proctor
