#include "slurm/follower.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "slurm/commands.hpp"
#include "slurm/courier.hpp"
#include "slurm/journal.hpp"
#include "slurm/relay.hpp"

namespace proctor::slurm {
namespace {

constexpr Duration between_looks{250};
// The controller serves everyone, so it is asked less and less often while nothing goes wrong.
constexpr Duration least_between_questions = std::chrono::seconds(1);
constexpr Duration most_between_questions = std::chrono::seconds(30);
constexpr Duration patience_for_records = std::chrono::seconds(90);
constexpr int failures_that_empty_the_queue = 5;

struct FollowedJob {
  int start = 0;  // the number of its latest, or 0
  std::optional<JournalReader> journal;
  bool has_variables = false;
  bool is_withdrawn = false;
  // One that is being put back in the queue can seem to have ended, for a moment.
  bool seemed_ended = false;
  bool is_over = false;
};

std::string describe_queue(const Queue& queue) {
  std::size_t running = 0;
  std::size_t waiting = 0;
  std::string reason;
  for (const auto& [index, job] : queue) {
    if (!job.is_waiting()) {
      running += job.has_ended() ? 0 : 1;
    } else if (waiting++ == 0 && job.reason != "None") {
      reason = fmt::format(" ({})", job.reason);
    }
  }
  return fmt::format("Slurm: {} running, {} waiting{}", counted(running, "job"), waiting, reason);
}

class Follower {
 public:
  Follower(const RunDirectory& run, const Submission& submission, const Lineup& lineup,
           const std::vector<TrialSlot>& trials, Observer& observer)
      : run_(run),
        submission_(submission),
        lineup_(lineup),
        observer_(observer),
        stop_rules_(run.plan(), lineup, observer),
        relay_(run, trials, stop_rules_, observer),
        jobs_(submission.order().jobs.size()) {}

  Result<> follow(const Cancellation& cancellation) {
    while (!std::ranges::all_of(jobs_, &FollowedJob::is_over)) {
      if (cancellation.wait_for(between_looks)) return interrupted();
      // First, so that a job which it shows as ended has written all that it will.
      const std::optional<Queue> queue = ask_if_due();
      for (const Start& start : submission_.latest_starts()) TRY(attend_to(start));
      TRY(stop_failing_agents());
      if (!queue) continue;
      TRY(settle_ended_jobs(*queue));
      withdraw_idle_jobs(*queue);
      warn_of_time_limit(*queue);
      observer_.status_changed(describe_queue(*queue));
    }
    for (const Deadline deadline = Clock::now() + patience_for_records;
         !relay_.sees_every_record() && Clock::now() < deadline;) {
      if (cancellation.wait_for(least_between_questions)) return interrupted();
    }
    return {};
  }

 private:
  std::optional<Queue> ask_if_due() {
    if (Clock::now() < last_question_ + between_questions_) return std::nullopt;
    Result<Queue> queue = read_queue(submission_.name());
    last_question_ = Clock::now();
    between_questions_ = std::min(between_questions_ * 3 / 2, most_between_questions);
    if (queue) return std::move(*queue);
    // Jobs go on while a controller is down.
    relay_.warn(queue.error().cause);
    return std::nullopt;
  }

  Result<> attend_to(const Start& start) {
    FollowedJob& job = jobs_[start.job];
    if (job.is_over && job.start == start.number) return {};
    relay_.listen_to(start.job);
    if (job.journal) job.journal->replay(relay_);
    if (job.start != start.number) {
      relay_.end_activities(start.job);
      if (start.number > 1)
        observer_.warn(fmt::format("Slurm has started job {} again", start.job));
      job = {.start = start.number, .journal = JournalReader(submission_.folder_of(start))};
    }
    if (!job.has_variables) job.has_variables = TRY(send_variables(submission_.folder_of(start)));
    if (!job.journal || !job.journal->is_finished()) return {};
    failures_in_a_row_ = 0;
    TRY(put_away(start.job));
    return {};
  }

  // Gives the number of its trials that have not ended.
  Result<std::size_t> put_away(std::size_t index) {
    jobs_[index].is_over = true;
    relay_.end_activities(index);
    std::size_t left = 0;
    for (const TrialSlot& slot : submission_.order().jobs[index])
      left += TRY(relay_.has_ended(slot)) ? 0 : 1;
    return left;
  }

  Result<> stop_failing_agents() {
    for (std::size_t agent = 0; agent < run_.plan().agents.size(); ++agent) {
      if (stop_rules_.is_stopped(agent) && stopped_agents_.insert(agent).second)
        TRY(submission_.stop_agent(agent));
    }
    return {};
  }

  Result<> settle_ended_jobs(const Queue& queue) {
    std::size_t dropped = 0;
    for (std::size_t index = 0; index < jobs_.size(); ++index) {
      FollowedJob& job = jobs_[index];
      const auto queued = queue.find(index);
      const bool has_ended = queued == queue.end() || queued->second.has_ended();
      const bool had_ended = std::exchange(job.seemed_ended, has_ended);
      if (job.is_over || !has_ended) continue;
      between_questions_ = least_between_questions;
      if (!had_ended || TRY(put_away(index)) == 0 || job.is_withdrawn) continue;
      if (queued == queue.end() || queued->second.state == "CANCELLED") {
        ++dropped;
      } else {
        tell_of_failure(index, queued->second);
      }
    }
    if (dropped > 0)
      observer_.warn(fmt::format("{} left Slurm's queue with work undone, as after scancel",
                                 counted(dropped, "job")));
    return {};
  }

  void tell_of_failure(std::size_t index, const QueuedJob& job) {
    if (++failures_in_a_row_ > failures_that_empty_the_queue) return;
    const fs::path file = submission_.logs() / fmt::format("{}.log", index);
    const Result<std::string> log = read_file(file);
    const std::string said =
        log ? fmt::format("{} says: {}", file.string(), abridge(trim(last_lines(*log, 4)), 1000))
            : "It left no log, so the node may not see the run's folder";
    observer_.warn(fmt::format("job {} ended as {} on {}. {}", job.id, job.state, job.node, said));
    if (failures_in_a_row_ == failures_that_empty_the_queue) {
      observer_.warn(
          fmt::format("no more jobs will start, as {} failed in a row", failures_in_a_row_));
    }
  }

  void withdraw_idle_jobs(const Queue& queue) {
    const bool is_spent = lineup_.purse && lineup_.purse->refusal();
    const auto is_barred = [&](const TrialSlot& slot) {
      return failures_in_a_row_ >= failures_that_empty_the_queue ||
             stop_rules_.is_stopped(slot.agent) || (is_spent && stop_rules_.spends(slot));
    };
    Strings ids;
    for (const auto& [index, job] : queue) {
      if (index >= jobs_.size() || !job.is_waiting() ||
          !std::ranges::all_of(submission_.order().jobs[index], is_barred)) {
        continue;
      }
      jobs_[index].is_withdrawn = true;
      ids.push_back(job.id);
    }
    if (ids.empty()) return;
    between_questions_ = least_between_questions;
    if (const Result<> cancelled = cancel_waiting(submission_.name(), ids); !cancelled) {
      relay_.warn(cancelled.error().cause);
    }
  }

  void warn_of_time_limit(const Queue& queue) {
    for (const auto& [index, job] : queue) {
      if (index >= jobs_.size() || !job.time_limit || has_warned_of_time_) continue;
      double needed = 0;
      for (const TrialSlot& slot : submission_.order().jobs[index]) {
        needed += run_.plan().tasks[slot.task].limits.timeout_seconds;
      }
      if (needed < to_seconds(*job.time_limit)) continue;
      has_warned_of_time_ = true;
      observer_.warn(
          fmt::format("Slurm gives a job {}, and its agents alone may take {}; set more with "
                      "--sbatch=--time=MINUTES",
                      describe_seconds(to_seconds(*job.time_limit)), describe_seconds(needed)));
    }
  }

  const RunDirectory& run_;
  const Submission& submission_;
  const Lineup& lineup_;
  Observer& observer_;
  StopRules stop_rules_;
  Relay relay_;
  std::vector<FollowedJob> jobs_;
  std::set<std::size_t> stopped_agents_;
  int failures_in_a_row_ = 0;
  bool has_warned_of_time_ = false;
  Clock::time_point last_question_;
  Duration between_questions_ = least_between_questions;
};

}  // namespace

Result<> follow_array(const RunDirectory& run, const Submission& submission, const Lineup& lineup,
                      const std::vector<TrialSlot>& trials, const Cancellation& cancellation,
                      Observer& observer) {
  return Follower(run, submission, lineup, trials, observer).follow(cancellation);
}

}  // namespace proctor::slurm
