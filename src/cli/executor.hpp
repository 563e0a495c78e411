#pragma once

#include "cli/verbs.hpp"

namespace proctor::cli {

// Runs a plan's trials on this machine, or on a cluster.
class Executor {
 public:
  // Refuses flags that the executor has no use for, and Slurm where there is none.
  static Result<Executor> choose(const ExecutorChoices& choices, const MachineChoices& machine);

  // Of the machine that this process is on, which under Slurm only prepares.
  [[nodiscard]] MachineChoices own_machine() const;
  // Refuses a run that something else is still working on. Requires: the run's lock is held.
  [[nodiscard]] Result<> expect_free_hand(const RunDirectory& run) const;
  [[nodiscard]] Result<> run(const Machine& machine, const RunDirectory& run,
                             const Entries& entries, Lineup& lineup,
                             const std::vector<TrialSlot>& trials) const;
  // The command that goes on in the same way.
  [[nodiscard]] std::string resume_command(const RunDirectory& run) const;

 private:
  Executor(ExecutorChoices choices, MachineChoices machine)
      : choices_(std::move(choices)), machine_(std::move(machine)) {}

  ExecutorChoices choices_;
  MachineChoices machine_;
};

}  // namespace proctor::cli
