#include "slurm/supervisor.hpp"

#include <cmath>
#include <thread>

#include <fmt/format.h>

#include "base/files.hpp"
#include "run/scheduler.hpp"
#include "run/spending.hpp"
#include "slurm/account.hpp"
#include "slurm/commands.hpp"
#include "slurm/follower.hpp"

namespace proctor::slurm {
namespace {

constexpr auto patience_for_cancelling = std::chrono::minutes(1);
constexpr std::int64_t mebibytes_beside_sandbox = 512;

// Enough for the hungriest task. Memory is left to the cluster unless every task has a limit.
Strings default_flags(const Plan& plan) {
  double cpus = 1;
  std::optional<std::int64_t> memory = 0;
  for (const PlannedTask& task : plan.tasks) {
    cpus = std::max(cpus, task.limits.cpus.value_or(1));
    memory = memory && task.limits.memory ? std::max(memory, task.limits.memory) : std::nullopt;
  }
  Strings flags{"--requeue", "--nodes=1", "--ntasks=1",
                fmt::format("--cpus-per-task={}", std::lround(std::ceil(cpus)))};
  if (memory) {
    flags.push_back(fmt::format(
        "--mem={}M", (*memory / static_cast<std::int64_t>(mebibyte)) + mebibytes_beside_sandbox));
  }
  return flags;
}

class Supervisor {
 public:
  Supervisor(const Machine& machine, const RunDirectory& run, Lineup& lineup, Observer& observer)
      : machine_(machine), run_(run), lineup_(lineup), observer_(observer) {}

  // Its jobs would not heed a new cap.
  Result<> take_over(const Submission& submission, const std::optional<double>& cap) {
    if (submission.order().cap != cap) {
      observer_.warn("the cap has changed, so the jobs that were submitted earlier are cancelled");
      cancel(submission);
      return {};
    }
    if (const Result<Queue> queue = read_queue(submission.name());
        queue && all_have_ended(*queue)) {
      return submission.close();
    }
    machine_.tell("Following the jobs that were submitted earlier, as " + submission.name());
    return see_through(submission, TRY(open_trials(run_)));
  }

  Result<> submit(const std::vector<TrialSlot>& trials, const Entries& entries,
                  const ClusterChoices& choices) {
    const auto at_once = static_cast<std::size_t>(choices.at_once);
    Order order{.run = real_path(run_.path()),
                .sandbox = machine_.options().sandbox,
                .jobs = deal_trials(trials, static_cast<std::size_t>(choices.most_jobs), at_once),
                .cap = entries.funds.cap};
    if (order.cap) order.spent = TRY(read_spending(run_, entries.agents)).usd;
    const Submission submission = TRY(Submission::create(run_, order));
    const Result<std::string> id =
        submit_array({.name = submission.name(),
                      .jobs = order.jobs.size(),
                      .at_once = at_once,
                      .command = {real_path("/proc/self/exe"), "resume", order.run, "--as-job-of",
                                  submission.name()},
                      .logs = submission.logs(),
                      .defaults = default_flags(run_.plan()),
                      .own_flags = choices.sbatch_flags});
    if (!id) {
      // It may have been taken, and the answer lost.
      std::ignore = submission.close();
      return Failure(id.error());
    }
    machine_.tell(fmt::format("Submitted {} as Slurm's array {}, named {}",
                              counted(order.jobs.size(), "job"), *id, submission.name()));
    return see_through(submission, trials);
  }

 private:
  Result<> see_through(const Submission& submission, const std::vector<TrialSlot>& trials) {
    if (const Order& order = submission.order(); order.cap) {
      lineup_.purse = std::make_shared<Purse>(*order.cap, order.spent);
      lineup_.purse->share(TRY(open_account(submission.accounts())));
    }
    Result<> followed =
        follow_array(run_, submission, lineup_, trials, machine_.cancellation(), observer_);
    if (followed) return submission.close();
    cancel(submission);
    return followed;
  }

  // It waits for the jobs to end, so that all that they spent is on record by then.
  void cancel(const Submission& submission) {
    observer_.status_changed("Cancelling the jobs");
    std::ignore = submission.close();
    const Result<> cancelled = cancel_array(submission.name());
    for (const Deadline deadline = Clock::now() + patience_for_cancelling;
         cancelled && Clock::now() < deadline;) {
      std::this_thread::sleep_for(Duration(500));
      if (const Result<Queue> queue = read_queue(submission.name());
          queue && all_have_ended(*queue))
        return;
    }
    observer_.warn(
        fmt::format("{}; `scancel --name {}` ends them",
                    cancelled ? "Slurm still has some of the jobs" : cancelled.error().cause,
                    submission.name()));
  }

  const Machine& machine_;
  const RunDirectory& run_;
  Lineup& lineup_;
  Observer& observer_;
};

}  // namespace

Result<> run_on_cluster(const Machine& machine, const RunDirectory& run, const Entries& entries,
                        Lineup& lineup, const ClusterChoices& choices, Observer& observer) {
  Supervisor supervisor(machine, run, lineup, observer);
  if (const std::optional<Submission> earlier = TRY(Submission::find_open(run))) {
    TRY(supervisor.take_over(*earlier, entries.funds.cap));
  }
  if (machine.cancellation().cancelled()) return interrupted();
  const std::vector<TrialSlot> trials = TRY(open_trials(run));
  return trials.empty() ? Result<>() : supervisor.submit(trials, entries, choices);
}

Result<> expect_no_jobs(const RunDirectory& run) {
  const std::optional<Submission> earlier = TRY(Submission::find_open(run));
  if (!earlier) return {};
  // Where Slurm cannot be asked, closing the submission stops any job that is left.
  if (all_have_ended(read_queue(earlier->name()).value_or(Queue()))) return earlier->close();
  return bad_input(
      {.file = run.path()}, "Slurm still has jobs of this run",
      fmt::format("follow them with --executor slurm, or end them with `scancel --name {}`",
                  earlier->name()));
}

}  // namespace proctor::slurm
