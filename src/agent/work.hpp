#pragma once

#include "agent/attendant.hpp"
#include "agent/client.hpp"
#include "environment/course.hpp"
#include "environment/workspace.hpp"
#include "model/meter.hpp"

namespace proctor {

// What a run lends to each of its trials. Each may be null, and must outlive the trial.
struct RunSupplies {
  const Prices* prices = nullptr;
  Purse* purse = nullptr;
  Attendant* attendant = nullptr;
};

struct Assignment {
  const Task& task;
  const Workspace& prepared;
  std::string prompt;  // the agent's own instructions are added to it
  fs::path workspace;  // a copy of the baseline, for the agent to change
  fs::path records;    // where its prompt, logs, trajectory and answer are kept
  RunSupplies supplies;
  Course* course = nullptr;  // if set, it gives the prompts, and there is no workspace
};

// With the agent's own instructions added.
std::string prompt_for(const Agent& agent, const std::string& prompt);

// Lets the agent work until it ends or its time does. Notes in `trial` what it used and anything
// that counts against it; what was noted still stands if an error follows.
Result<> work_on(const Machine& machine, const ReadyAgent& agent, const Assignment& assignment,
                 Trial& trial);

}  // namespace proctor
