#include <fmt/format.h>

#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/verbs.hpp"
#include "report/columns.hpp"
#include "report/formats.hpp"
#include "report/results.hpp"
#include "report/verdict_text.hpp"
#include "run/planning.hpp"
#include "run/regrading.hpp"
#include "run/stored_inputs.hpp"

namespace proctor::cli {
namespace {

Result<std::vector<Regraded>> regrade_into(const RegradeOptions& options, const Session& session) {
  const RunDirectory old = TRY(RunDirectory::open(options.run));
  TRY(RunDirectory::expect_free(options.output));
  Entries entries = TRY(entries_for_regrading(old, options.tasks, !options.stored));
  for (Task& task : entries.tasks) task.environment.prefers_host |= options.machine.on_host();
  // Never the run's own: a stranger's judge file could run a command, or send a key anywhere.
  entries.judges = TRY(judges_for(entries.tasks, options.judge));
  Panel panel = TRY(open_panel(entries.judges));
  panel.prices = entries.funds.prices;
  entries.funds.cap.reset();
  std::vector<fs::path> hidden = private_folders(entries, options.output);
  hidden.push_back(old.path());
  std::ranges::copy(old.plan().masked_folders, std::back_inserter(hidden));
  const auto machine = TRY(open_machine(session, std::move(hidden), options.machine));
  const Plan plan = TRY(plan_regrading(*machine, old, entries));

  Progress progress;
  for (std::size_t i = 0; i < plan.tasks.size(); ++i) {
    if (plan.tasks[i].graded_in_container) {
      progress.warn(plan.tasks[i].id +
                    " was graded on its agents' containers, so its verdicts stand");
    }
    if (plan.tasks[i].digest == old.plan().tasks[i].digest) continue;
    progress.note(fmt::format("{} has changed since the run; grading with {}", plan.tasks[i].id,
                              entries.tasks[i].folder.string()));
  }
  Lineup lineup;
  lineup.tasks =
      TRY(line_up_tasks(*machine, entries.tasks, std::move(panel), trial_order(plan), progress));
  const RunDirectory fresh = TRY(lock_plan(options.output, plan, entries));
  TRY(switch_to_stored_tasks(lineup, fresh));
  return regrade_trials(*machine, old, fresh, lineup, progress);
}

Json verdict_json(const Trial& trial) {
  return {{"outcome", name_of(trial.outcome())}, {"reason", trial.reason}};
}

}  // namespace

Result<Exit> regrade(const RegradeOptions& options, const Session& session) {
  const std::vector<Regraded> regraded = TRY(regrade_into(options, session));
  Json changed = Json::array();
  std::vector<Strings> rows{{"Task", "Agent", "Replicate", "Before", "After"}};
  for (const auto& [before, after] : regraded) {
    if (before.reason == after.reason) continue;
    changed.push_back({{"task", after.task},
                       {"agent", after.agent},
                       {"replicate", after.replicate},
                       {"before", verdict_json(before)},
                       {"after", verdict_json(after)}});
    rows.push_back({after.task, after.agent, std::to_string(after.replicate), outcome_text(before),
                    outcome_text(after)});
  }
  const RunDirectory fresh = TRY(RunDirectory::open(options.output));
  const Results results = TRY(read_results(fresh));
  Json json = run_json(results);
  json["changed"] = changed;
  TRY(print(session.json ? json_document(json)
                         : fmt::format("{}\n{} of {} changed.\n{}", run_table(results),
                                       changed.size(), counted(regraded.size(), "verdict"),
                                       changed.empty() ? "" : columns(rows))));
  // Work that nobody has handed in is not the regrading's to finish.
  const bool is_finished =
      fresh.plan().kind == "outside"
          ? std::ranges::all_of(regraded, [](const Regraded& one) { return one.after.counts(); })
          : results.open_trials == 0;
  return is_finished ? Exit::done : Exit::unfinished;
}

}  // namespace proctor::cli
