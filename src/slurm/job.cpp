#include "slurm/job.hpp"

#include <poll.h>

#include <array>
#include <thread>

#include "run/planning.hpp"
#include "run/scheduler.hpp"
#include "run/stored_inputs.hpp"
#include "slurm/account.hpp"
#include "slurm/commands.hpp"
#include "slurm/courier.hpp"
#include "slurm/journal.hpp"
#include "slurm/submission.hpp"

namespace proctor::slurm {
namespace {

constexpr auto patience_for_supervisor = std::chrono::minutes(3);

// Stops the work at a signal, when the submission is closed, or when Slurm has started the job
// again elsewhere. On a node that Slurm has lost touch with, no signal would come.
class Lookout {
 public:
  Lookout(const Submission& submission, const Start& start, const Cancellation& signalled)
      : thread_([&, this] {
          while (!stop_.cancelled() && !submission.is_closed() &&
                 !submission.is_superseded(start)) {
            if (either_within(signalled, Duration(1000))) break;
          }
          stop_.cancel();
        }) {}
  ~Lookout() { stop_.cancel(); }

  [[nodiscard]] const Cancellation& stop() const { return stop_; }

 private:
  [[nodiscard]] bool either_within(const Cancellation& signalled, Duration time) const {
    std::array<pollfd, 2> events{
        {{.fd = signalled.fd(), .events = POLLIN}, {.fd = stop_.fd(), .events = POLLIN}}};
    return poll(events.data(), events.size(), static_cast<int>(time.count())) > 0;
  }

  Cancellation stop_;
  std::jthread thread_;
};

Result<std::size_t> own_index(const Order& order) {
  const auto index = parse_integer(host_variable("SLURM_ARRAY_TASK_ID").value_or(""));
  if (index && *index >= 0 && *index < std::ssize(order.jobs))
    return static_cast<std::size_t>(*index);
  return bad_input({}, "this is no job of that array",
                   "leave --as-job-of to proctor's own job script");
}

Result<std::vector<TrialSlot>> trials_left(const RunDirectory& run, const Submission& submission,
                                           std::size_t job) {
  std::vector<TrialSlot> left;
  for (const TrialSlot& slot : submission.order().jobs[job]) {
    if (!submission.is_stopped(slot.agent) && TRY(is_open(run, slot))) left.push_back(slot);
  }
  return left;
}

Result<> get_variables(const Submission& submission, const Start& start, const Cancellation& stop) {
  if (TRY(receive_variables(submission.folder_of(start), patience_for_supervisor, stop))) return {};
  // Each of them would hold a node just as long.
  std::ignore = cancel_waiting(submission.name());
  return failure("the proctor that submitted this job did not answer, so it has no keys",
                 "keep that running while jobs wait; `proctor resume --executor slurm` goes on");
}

Result<> run_share(const RunDirectory& run, const Submission& submission, const Start& start,
                   const std::vector<TrialSlot>& trials, const Cancellation& stop,
                   Observer& observer) {
  const Order& order = submission.order();
  std::set<std::size_t> tasks;
  for (const TrialSlot& slot : trials) tasks.insert(slot.task);
  Entries entries = TRY(stored_entries(run, tasks));
  entries.funds.cap = order.cap;
  entries.funds.spent = order.spent;
  const auto machine = TRY(
      Machine::open(stop, private_folders(entries, run), {.sandbox = order.sandbox, .slots = 1}));
  const Lineup lineup = TRY(line_up(*machine, entries, trials, observer));
  if (lineup.purse) lineup.purse->share(TRY(open_account(submission.accounts(), start.name())));
  for (const TrialSlot& slot : trials) {
    if (!submission.is_stopped(slot.agent))
      TRY(run_trials(*machine, run, lineup, {slot}, observer));
  }
  return {};
}

}  // namespace

Result<> work_as_job(const fs::path& run_path, const std::string& submission_name,
                     const Cancellation& cancellation) {
  const RunDirectory run = TRY(RunDirectory::open(run_path));
  const Submission submission = TRY(Submission::open(run, submission_name));
  if (submission.is_closed()) return {};
  const Start start = TRY(submission.add_start(TRY(own_index(submission.order()))));
  JournalWriter journal(submission.folder_of(start),
                        host_variable("SLURMD_NODENAME").value_or("a node"));
  const std::vector<TrialSlot> trials = TRY(trials_left(run, submission, start.job));
  if (!trials.empty()) {
    const Lookout lookout(submission, start, cancellation);
    TRY(get_variables(submission, start, lookout.stop()));
    TRY(run_share(run, submission, start, trials, lookout.stop(), journal));
  }
  journal.finish();
  return {};
}

}  // namespace proctor::slurm
