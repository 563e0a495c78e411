#include "grade/command_check.hpp"

#include <fmt/format.h>

#include "answer/printed_counts.hpp"
#include "grade/check_sandbox.hpp"

namespace proctor {
namespace {

// Below this, a time says more about the machine than about the code.
constexpr double shortest_measurable = 0.1;
constexpr int most_timings = 3;
constexpr std::size_t longest_counted_output = 4 * mebibyte;

double in_mebibytes(std::int64_t bytes) { return static_cast<double>(bytes) / mebibyte; }

// The reference solution is timed here and now, and a slow result is tried again, so that a busy
// moment fails nobody. Gives the best ratio.
Result<double> time_ratio(const Subject& subject, const Check& check, const CheckCommand& command,
                          double seconds, double bound) {
  const Subject reference = reference_subject(subject.machine, subject.ready);
  for (int timings = 1;; ++timings) {
    const Execution par = TRY(execute(reference, check, command));
    if (par.ending.status != 0) {
      return failure(fmt::format("the check \"{}\" cannot time the reference solution: {}",
                                 check.name, describe_ending(par, check)),
                     "Run `proctor validate` on the task.");
    }
    const double ratio = seconds / std::max(par.ending.seconds, shortest_measurable);
    if (ratio <= bound || timings == most_timings) return ratio;
    const Ending again = TRY(execute(subject, check, command)).ending;
    if (again.status == 0) seconds = std::min(seconds, again.seconds);
  }
}

// Counts can fail a command or give it partial credit, and never pass one.
void hold_to_counts(const PrintedCounts& counts, bool by_share, Checked& checked) {
  const double share = counts.passed / counts.total;
  const bool adds_up = counts.failed == 0 && (!by_share || share == 1);
  if (!adds_up) {
    checked.passed = false;
    checked.score = by_share ? share : 0;
  }
  checked.evidence.summary +=
      fmt::format("; it says that {} of {} tests passed", counts.passed, counts.total);
}

}  // namespace

Result<Checked> check_command(const Subject& subject, const Check& check) {
  const auto& how = std::get<CommandCheck>(check.how);
  const CheckCommand command{.script = (how.counts.empty() ? "" : "exec 2>&1\n") + how.run};
  std::string output;
  CheckCommand heard = command;
  heard.output = [&](std::string_view bytes) {
    if (output.size() > longest_counted_output) output.erase(0, output.size() / 2);
    if (!how.counts.empty()) output += bytes;
  };
  const Execution execution = TRY(execute(subject, check, heard));
  const Ending& ending = execution.ending;
  Checked checked{.passed = ending.status == 0,
                  .broke = execution.hung_or_crashed(),
                  .evidence = execution.evidence};
  std::string& summary = checked.evidence.summary = describe_ending(execution, check);
  if (checked.passed && how.max_memory) {
    checked.passed = ending.peak_memory <= *how.max_memory;
    summary += fmt::format("; it used {:.0f} MiB, and may use {:.0f}",
                           in_mebibytes(ending.peak_memory), in_mebibytes(*how.max_memory));
  }
  if (checked.passed && how.max_time_ratio) {
    const double ratio =
        TRY(time_ratio(subject, check, command, ending.seconds, *how.max_time_ratio));
    checked.passed = ratio <= *how.max_time_ratio;
    summary +=
        fmt::format("; it took {:.1f} times as long as the reference solution, and may take {}",
                    ratio, *how.max_time_ratio);
  }
  checked.score = checked.passed ? 1 : 0;
  if (const auto counts = printed_counts(output); counts && !execution.was_stopped()) {
    hold_to_counts(*counts, how.counts == "share", checked);
  }
  return checked;
}

}  // namespace proctor
