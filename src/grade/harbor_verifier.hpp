#pragma once

#include "grade/harbor_box.hpp"
#include "record/trial.hpp"

namespace proctor {

// One step's verifier, in either mode.
struct HarborVerifier {
  const Machine& machine;
  const Task& task;
  const HarborStep& step;
  fs::path private_files;  // of the whole trial
  std::string own;         // this step's folder among them
  fs::path records;

  // Before any sandbox starts, since later a link could be put in the way.
  [[nodiscard]] Result<> stage(const HarborBox& agents) const;
  // Collects the artifacts, and runs the tests. The result is undecided if they gave no reward.
  [[nodiscard]] Result<CheckResult> run(const HarborBox& agents, LiveSandbox& sandbox) const;
  // Stores the artifacts and the verifier's files. Requires: no sandbox is left.
  [[nodiscard]] Result<> keep_files(Evidence& evidence) const;

  [[nodiscard]] std::string name() const {
    return step.name.empty() ? "verifier" : "step " + step.name;
  }
};

}  // namespace proctor
