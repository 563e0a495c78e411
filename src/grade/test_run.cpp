#include "grade/test_run.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "grade/listed_tests.hpp"

namespace proctor {
namespace {

using Losses = std::map<std::string, std::int64_t>;

Miss miss_of(const TestResult& result) {
  return {.name = result.id,
          .status = result.status == TestStatus::skipped ? "skipped" : "failed",
          .output = result.output};
}

// Those that ran and failed come first, then any that explain why the rest are missing.
void list_failures(const TestResults& results, const Tallies& expected, const Losses& lost,
                   Evidence& evidence) {
  Losses missing = lost;
  for (const TestResult& result : results) {
    if (result.status == TestStatus::passed || !lost.contains(result.id)) continue;
    missing.erase(result.id);
    add_failure(evidence, miss_of(result));
  }
  if (missing.empty() && !lost.empty()) return;
  for (const TestResult& result : results) {
    const bool explains = lost.empty() || !expected.contains(result.id);
    if (result.status == TestStatus::failed && explains) add_failure(evidence, miss_of(result));
  }
  for (const auto& [id, count] : missing) add_failure(evidence, {.name = id, .status = "missing"});
}

}  // namespace

Result<Runner> runner_for(const TestCommand& command) {
  Runner runner{.run = command.run, .report = command.report};
  if (!command.runner.empty()) {
    runner = TRY(load_runner(command.runner, command.place));
  } else if (const Strings known = command.report.contains(':') ? log_formats() : report_formats();
             std::ranges::count(known, command.report) == 0) {
    return bad_input(command.place, fmt::format(R"("report" cannot be "{}")", command.report),
                     suggest(command.report, known));
  }
  if (command.build) runner.build = *command.build;
  if (!command.args.empty()) runner.args = command.args;
  return runner;
}

Result<TestRun> run_tests(const Subject& subject, const Check& check, CheckFiles files,
                          const Strings& paths) {
  const TestCommand& tests = *check.tests();
  Runner runner = TRY(runner_for(tests));
  for (const fs::path path : paths) {
    runner.args.push_back(tests.folder.empty() ? path : path.lexically_relative(tests.folder));
  }
  const std::string enter =
      tests.folder.empty() ? "" : fmt::format("cd ./{} || exit\n", shell_quote(tests.folder));
  const std::string build =
      runner.build.empty() ? "" : fmt::format("({}\n) || exit\n", runner.build);
  const CheckCommand command{.script = enter + build + runner.run,
                             .args = runner.args,
                             .files = std::move(files),
                             .runner_files = runner.files};
  Execution execution = TRY(execute(subject, check, command));
  TestRun run{.execution = std::move(execution)};
  if (Result<TestResults> results = read_reports(runner.report, run.execution.report())) {
    run.results = std::move(*results);
    if (tests.list) run.unlisted = take_unlisted(*tests.list, run.results);
  } else {
    run.unreadable = results.error().cause;
  }
  std::erase_if(run.results, [&](const TestResult& result) {
    return std::ranges::count(tests.set_aside, result.id) > 0;
  });
  return run;
}

Tallies TestRun::tallies() const { return tally(results); }

Tallies tally(const TestResults& results) {
  Tallies tallies;
  for (const TestResult& result : results) {
    Tally& counts = tallies[result.id];
    if (result.status == TestStatus::passed) ++counts.passed;
    if (result.status == TestStatus::failed) ++counts.failed;
    if (result.status == TestStatus::skipped) ++counts.skipped;
  }
  return tallies;
}

Losses lost_passes(const Tallies& seen, const Tallies& expected) {
  Losses lost;
  for (const auto& [id, then] : expected) {
    const auto found = seen.find(id);
    const Tally now = found == seen.end() ? Tally() : found->second;
    const std::int64_t count = std::min(
        then.passed,
        std::max(then.passed - now.passed, now.failed + now.skipped - then.failed - then.skipped));
    if (count > 0) lost[id] = count;
  }
  return lost;
}

Checked judge_tests(const TestRun& run, const Check& check, const Tallies& expected) {
  const Losses lost = lost_passes(run.tallies(), expected);
  std::int64_t wanted = 0;
  for (const auto& [id, counts] : expected) wanted += counts.passed;
  std::int64_t met = wanted;
  for (const auto& [id, count] : lost) met -= count;

  Checked checked{
      .passed = wanted > 0 && lost.empty() && !run.timed_out(),
      .score = met > 0 ? static_cast<double>(met) / static_cast<double>(wanted) : 0,
      .broke = run.execution.hung_or_crashed() || (run.results.empty() && run.unlisted.empty()),
      .evidence = run.execution.evidence};
  Evidence& evidence = checked.evidence;
  evidence.expected = wanted;
  evidence.passed = met;
  evidence.summary =
      wanted > 0 ? fmt::format("{} of {} expected tests passed", met, wanted) : "no test passed";
  if (run.unreadable) evidence.summary += "; " + *run.unreadable;
  if (checked.broke) evidence.summary += "; " + describe_ending(run.execution, check);
  if (!checked.passed) list_failures(run.results, expected, lost, evidence);
  return checked;
}

}  // namespace proctor
