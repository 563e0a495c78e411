#include "cli/executor.hpp"

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "cli/progress.hpp"
#include "run/scheduler.hpp"
#include "slurm/commands.hpp"
#include "slurm/supervisor.hpp"

namespace proctor::cli {

Result<Executor> Executor::choose(const ExecutorChoices& choices, const MachineChoices& machine) {
  if (choices.is_slurm()) {
    TRY(slurm::expect_commands());
  } else if (!choices.sbatch_flags.empty() || choices.most_jobs) {
    return bad_input({}, "--sbatch and --jobs are for Slurm", "add --executor slurm");
  }
  return Executor(choices, machine);
}

MachineChoices Executor::own_machine() const {
  MachineChoices own = machine_;
  if (choices_.is_slurm()) own.slots.reset();
  return own;
}

Result<> Executor::expect_free_hand(const RunDirectory& run) const {
  return choices_.is_slurm() ? Result<>() : slurm::expect_no_jobs(run);
}

Result<> Executor::run(const Machine& machine, const RunDirectory& run, const Entries& entries,
                       Lineup& lineup, const std::vector<TrialSlot>& trials) const {
  Progress progress;
  progress.note("Plan " + run.plan_digest());
  for (const PlannedAgent& agent : run.plan().agents) {
    if (agent.not_tested) progress.warn(agent.name + " is not tested: " + *agent.not_tested);
  }
  if (!choices_.is_slurm()) return run_trials(machine, run, lineup, trials, progress);
  slurm::ClusterChoices cluster{.sbatch_flags = choices_.sbatch_flags};
  if (choices_.most_jobs) cluster.most_jobs = *choices_.most_jobs;
  if (machine_.slots) cluster.at_once = *machine_.slots;
  return slurm::run_on_cluster(machine, run, entries, lineup, cluster, progress);
}

std::string Executor::resume_command(const RunDirectory& run) const {
  std::string command = "proctor resume " + shell_quote(run.path().string());
  if (choices_.is_slurm()) {
    command += " --executor slurm";
    if (machine_.slots) command += fmt::format(" -n {}", *machine_.slots);
    if (choices_.most_jobs) command += fmt::format(" --jobs {}", *choices_.most_jobs);
    for (const std::string& flag : choices_.sbatch_flags)
      command += " " + shell_quote("--sbatch=" + flag);
  }
  return printable(command);
}

}  // namespace proctor::cli
