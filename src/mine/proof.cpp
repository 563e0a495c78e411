#include "mine/proof.hpp"

#include <fmt/format.h>

#include "mine/draft.hpp"

namespace proctor {
namespace {

constexpr double slow_suite_seconds = 4;
constexpr double slow_test_seconds = 0.2;

Tally tally_in(const Tallies& run, const std::string& id) {
  return run.contains(id) ? run.at(id) : Tally();
}

// A test that is missing was cut short by another, which says nothing of its own nature.
bool both_passes_and_fails(const std::vector<Tallies>& runs, const std::string& id) {
  const auto fails = [&](const Tallies& run) { return tally_in(run, id).failed > 0; };
  const auto passes = [&](const Tallies& run) {
    return tally_in(run, id).passed > 0 && !fails(run);
  };
  return std::ranges::any_of(runs, fails) && std::ranges::any_of(runs, passes);
}

std::string why_set_aside(const std::vector<Tallies>& after, const std::vector<Tallies>& before,
                          const std::string& id) {
  const Tally first = tally_in(after.at(0), id);
  const bool varies = std::ranges::any_of(after, [&](const Tallies& run) {
    return tally_in(run, id).passed != first.passed || tally_in(run, id).failed != first.failed;
  });
  if (varies || both_passes_and_fails(before, id)) return "flaky";
  if (first.failed > 0) return "fails_with_fix";
  return first.skipped > 0 ? "skipped" : "";
}

std::string first_complaint(const TestResults& results, const std::string& log = {}) {
  const auto failed = std::ranges::find(results, TestStatus::failed, &TestResult::status);
  if (failed == results.end() || failed->output.empty()) return abridge(last_lines(log, 12), 1200);
  return fmt::format("{}:\n{}", failed->id, abridge(last_lines(failed->output, 12), 1200));
}

}  // namespace

Result<TestRun> Prover::run_once(bool with_fix) {
  Check check = ready_->task.checks.at(0);
  if (!with_fix && !hang_is_failure_) {
    check.timeout = std::min(
        check.timeout, Duration(static_cast<std::int64_t>(std::max(30.0, 10 * seconds_) * 1000)));
  }
  const TempFolder scratch = TRY(machine_->temp_folder());
  Submission work = with_fix || kind_ == TaskKind::tests ? ready_->reference : Submission();
  CheckFiles files{.restore = Restore::reference_tests, .read_only_code = true};
  if (kind_ == TaskKind::tests) {
    files = {.restore = Restore::nothing};
    if (!with_fix)
      work.patch +=
          TRY(read_submission(ready_->task.part("mutants") / undone_fix, scratch.path())).patch;
  }
  const Subject subject = TRY(subject_of(*machine_, *ready_, std::move(work), scratch.path()));
  return run_tests(subject, check, std::move(files));
}

Result<std::optional<Drop>> Prover::run_round() {
  const auto started = Clock::now();
  const TestRun after = TRY(run_once(true));
  seconds_ = std::max(seconds_, seconds_since(started));
  if (after.timed_out()) return Drop{.reason = Drop::Reason::hangs, .detail = "with the fix"};
  const auto count = [&](TestStatus status) {
    return std::ranges::count(after.results, status, &TestResult::status);
  };
  if (after_.empty() &&
      (count(TestStatus::passed) == 0 || count(TestStatus::failed) > count(TestStatus::passed))) {
    return Drop{.reason = Drop::Reason::tests_do_not_run,
                .detail = first_complaint(after.results, after.execution.evidence.output)};
  }
  const TestRun before = TRY(run_once(false));
  if (before.timed_out() && !hang_is_failure_)
    return Drop{.reason = Drop::Reason::hangs, .detail = "without the fix"};
  if (after_.empty()) {
    first_after_ = after.results;
    first_before_ = before.results;
  }
  after_.push_back(after.tallies());
  before_.push_back(before.tallies());
  return std::nullopt;
}

Showing Prover::showing() const {
  Showing shown{.seconds = seconds_};
  Tallies seen;
  for (const Tallies& run : after_) seen.insert(run.begin(), run.end());
  Tallies expected;
  for (const auto& [id, counts] : seen) {
    if (std::string why = why_set_aside(after_, before_, id); !why.empty()) {
      shown.set_aside.push_back({.test = id, .why = std::move(why)});
    } else {
      expected[id] = counts;
      shown.passing += counts.passed;
    }
  }
  std::map<std::string, std::size_t> times_lost;
  for (const Tallies& run : before_) {
    for (const auto& [id, count] : lost_passes(run, expected)) ++times_lost[id];
  }
  std::erase_if(times_lost, [&](const auto& test) { return test.second < before_.size(); });
  for (const auto& [id, count] : times_lost) shown.failing.push_back(id);
  for (const TestResult& result : first_before_) {
    if (result.status == TestStatus::failed && times_lost.contains(result.id))
      shown.failures.push_back(result);
  }
  for (const TestResult& result : first_after_) {
    if (seconds_ > slow_suite_seconds && result.seconds > slow_test_seconds &&
        tally_in(before_.at(0), result.id).passed > 0) {
      shown.slow.push_back(result.id);
    }
  }
  return shown;
}

std::optional<Drop> Prover::fault_in(const Showing& shown) const {
  using enum Drop::Reason;
  if (kind_ == TaskKind::refactor) {
    if (shown.failing.empty()) return std::nullopt;
    return Drop{.reason = changes_behaviour, .detail = shown.failing[0] + " passes only after"};
  }
  if (!shown.failing.empty()) {
    if (kind_ == TaskKind::tests && shown.failures.empty()) return Drop{.reason = adds_interface};
    return std::nullopt;
  }
  if (after_.size() > 1) return Drop{.reason = flaky};
  const std::string complaint = first_complaint(first_after_);
  return Drop{.reason = complaint.empty() ? passes_before : fails_with_fix, .detail = complaint};
}

Result<OrDropped<Showing>> Prover::run_until(std::size_t rounds) {
  while (after_.size() < rounds) {
    std::optional<Drop> drop = TRY(run_round());
    if (!drop) drop = fault_in(showing());
    if (drop) return OrDropped<Showing>(std::unexpect, std::move(*drop));
  }
  return showing();
}

}  // namespace proctor
