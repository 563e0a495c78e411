#pragma once

#include "grade/harbor_verifier.hpp"

namespace proctor {

// One trial of a Harbor task: each step's set-up, its agent's turn, and its verifier.
class HarborCourse final : public Course {
 public:
  // A shell script that stands in for the agent in each step. It is given the step's solution.
  enum class Player : std::uint8_t { solution, nobody, forger };

  // `task` and `trial` must outlive it. Logs and artifacts go to `records`.
  static Result<HarborCourse> create(const Machine& machine, const Task& task, fs::path records,
                                     Trial& trial);

  Result<std::unique_ptr<LiveSandbox>> open(Environment environment,
                                            const std::vector<HostRule>& hosts) override;
  Result<std::optional<Stage>> begin_stage(LiveSandbox& sandbox) override;
  Result<> end_stage(LiveSandbox& sandbox) override;

  // Goes through the whole course with no agent.
  Result<> play(Player player);
  // Gives the trial its checks, and holds against it what they show. Requires: the sandbox is gone.
  Result<> conclude();

  [[nodiscard]] const HarborBox& box() const { return box_; }

 private:
  HarborCourse(const Machine& machine, const Task& task, fs::path records, Trial& trial,
               HarborBox box, TempFolder private_files)
      : machine_(&machine),
        task_(&task),
        records_(std::move(records)),
        trial_(&trial),
        box_(std::move(box)),
        private_files_(std::move(private_files)) {}

  [[nodiscard]] HarborVerifier verifier_of(std::size_t step) const;
  [[nodiscard]] bool is_over() const;
  [[nodiscard]] Result<> stage_files() const;
  Result<> set_step_up(LiveSandbox& sandbox, const HarborVerifier& verifier) const;
  Result<> take_turn(LiveSandbox& sandbox, Player player, const Sink& output);
  [[nodiscard]] CheckResult all_steps() const;

  const Machine* machine_;
  const Task* task_;
  fs::path records_;
  Trial* trial_;
  HarborBox box_;
  TempFolder private_files_;
  std::vector<HostRule> agents_hosts_;
  std::vector<CheckResult> results_;  // of the steps so far
};

}  // namespace proctor
