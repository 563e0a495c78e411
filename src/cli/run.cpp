// The verbs `run` and `resume`.
#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/unicode.hpp"
#include "cli/dry_run.hpp"
#include "cli/executor.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/verbs.hpp"
#include "report/formats.hpp"
#include "report/results.hpp"
#include "run/planning.hpp"
#include "run/scheduler.hpp"
#include "run/spending.hpp"
#include "run/stored_inputs.hpp"
#include "slurm/job.hpp"

namespace proctor::cli {
namespace {

void tell_of_unfinished_spending(const RunDirectory& run) {
  const Spending spending = read_unfinished_spending(run).value_or(Spending());
  if (spending.usd == 0 && spending.unknown_calls == 0) return;
  const std::string unknown =
      fmt::format(", and made {} of unknown cost", counted(spending.unknown_calls, "call"));
  say(fmt::format("Attempts that were cut short spent ${:.4f}{}. No table has that; see {}\n",
                  spending.usd, spending.unknown_calls > 0 ? unknown : "",
                  printable((run.path() / "unfinished").string())));
}

// `ran` is how the trials ended, once the live display is gone. `purse` is null with no cap.
Result<Exit> conclude(const RunDirectory& run, const Result<>& ran, const Purse* purse,
                      const Executor& executor, const Session& session) {
  if (!ran) {
    Error error = ran.error();
    error.remedy += fmt::format("{}`{}` goes on from here", error.remedy.empty() ? "" : "; then ",
                                executor.resume_command(run));
    return Failure(std::move(error));
  }
  const Results results = TRY(read_abridged_results({run}));
  TRY(print(session.json ? json_document(run_json(results)) : run_table(results)));
  say(fmt::format("\nThe patches, logs and verdicts are in {}\n", printable(run.path().string())));
  tell_of_unfinished_spending(run);
  if (results.open_trials == 0) return Exit::done;
  if (const auto refusal = purse != nullptr ? purse->refusal() : std::nullopt) {
    say(fmt::format("Stopped at ${:.4f}, as {}.\nTo go on: {} --max-cost USD\n", purse->spent(),
                    printable(*refusal), executor.resume_command(run)));
    return Exit::unfinished;
  }
  say(fmt::format("To run what has no counted outcome: {}\n", executor.resume_command(run)));
  return Exit::unfinished;
}

Result<Exit> show_plan(const RunDirectory& run, const Executor& executor, const Session& session) {
  const std::size_t trials = trials_to_run(run.plan()).size();
  if (session.json) {
    TRY(print(json_document({{"run", run.path().string()},
                             {"plan_digest", run.plan_digest()},
                             {"trials", trials},
                             {"plan", run.plan()}})));
  } else {
    TRY(print(fmt::format("Plan {}\n", run.plan_digest())));
  }
  say(fmt::format("To run its {}: {}\n", counted(trials, "trial"), executor.resume_command(run)));
  return Exit::done;
}

// Preparing comes before the plan is written, so that bad input leaves nothing behind.
Result<Lineup> line_up_with_progress(const Machine& machine, const Entries& entries,
                                     const std::vector<TrialSlot>& trials) {
  Progress progress;
  return line_up(machine, entries, trials, progress);
}

struct PlanAndReuse {
  Plan plan;
  std::vector<ReusedAttempt> reused;
};

// Only what has been built and installed can be compared with an earlier run.
Result<PlanAndReuse> plan_with_progress(const Machine& machine, const RunOptions& options,
                                        const std::vector<RunDirectory>& earlier,
                                        Entries& entries) {
  Progress progress;
  const RunRequest& request = options.request;
  if (request.seed && !request.sample) progress.warn("--seed does nothing without --sample");
  if (entries.shard && entries.shard->count > 1 && request.max_cost) {
    progress.warn(fmt::format("--max-cost is this shard's own, so all {} may spend ${:.2f}",
                              entries.shard->count, *request.max_cost * entries.shard->count));
  }
  for (const RefusedTask& refused : entries.refused) {
    progress.warn(fmt::format("{} is refused: {}", refused.task, refused.reason));
  }
  warn_of_gaps(entries.funds, entries.tasks, entries.agents, entries.judges, progress);
  const auto planner = options.dry_run && earlier.empty() ? draft_plan : make_plan;
  Plan plan = TRY(planner(machine, entries, request.replicates));
  if (options.plan_only || !earlier.empty()) {
    plan_clients(plan, TRY(equip_agents(machine, entries.agents, progress)));
  }
  std::vector<ReusedAttempt> reused = TRY(plan_reuse(earlier, entries, plan, progress));
  return PlanAndReuse{.plan = std::move(plan), .reused = std::move(reused)};
}

Result<> expect_resumable(const RunDirectory& run) {
  const Place place{.file = run.path()};
  if (run.plan().kind == "attended") {
    return bad_input(place, "an attended trial cannot be resumed",
                     "start another with `proctor attend`");
  }
  if (run.plan().kind == "outside") {
    return bad_input(place, "this is a run of outside work, so no agent runs in it",
                     "add what is missing with `proctor grade --into`");
  }
  if (!run.plan().regraded_from) return {};
  return bad_input(place, "this run was made by `regrade`, so no agent runs in it",
                   "resume the run that it came from, then regrade that again");
}

Result<> renew_funds(const RunDirectory& run, std::optional<double> new_cap, Entries& entries) {
  Funds& funds = entries.funds;
  if (new_cap) funds.cap = new_cap;
  if (!funds.cap) return {};
  TRY(expect_caps_to_hold(funds, entries.tasks, entries.agents, entries.judges));
  const Spending spending = TRY(read_spending(run, entries.agents));
  funds.spent = spending.usd;
  if (spending.unknown_calls > 0) {
    say(fmt::format("warning: the cap does not count {} of unknown cost\n",
                    counted(spending.unknown_calls, "earlier call")));
  }
  return {};
}

void suggest_a_real_agent(const RunRequest& request) {
  Strings tasks;
  for (const std::string& name : request.tasks) tasks.push_back(printable(shell_quote(name)));
  say(
      fmt::format("\nThose were the controls, which need no model. To benchmark a real agent, at "
                  "your own cost:\n"
                  "  export ANTHROPIC_API_KEY=<your key>\n"
                  "  proctor run {} -a claude-code\n",
                  join(tasks, " ")));
}

}  // namespace

fs::path new_run_path() {
  return fmt::format("runs/{}-{}", utc_now("%Y%m%d-%H%M%S"), random_hex(2));
}

Result<Exit> run(const RunOptions& options, const Session& session) {
  const fs::path path = options.output.empty() ? new_run_path() : options.output;
  const Executor executor = TRY(Executor::choose(options.executor, options.machine));
  RunRequest request = options.request;
  request.on_host = options.machine.on_host();
  Entries entries = TRY(read_entries(request, session.cancellation));
  const std::vector<RunDirectory> earlier = TRY(open_runs_to_reuse(options.reuse));
  if (!options.dry_run) TRY(RunDirectory::expect_free(path));
  std::vector<fs::path> hidden = private_folders(entries, path);
  for (const RunDirectory& old : earlier) hidden.push_back(real_path(old.path()));
  const auto machine = TRY(open_machine(session, std::move(hidden), executor.own_machine()));
  auto [plan, reused] = TRY(plan_with_progress(*machine, options, earlier, entries));
  if (options.dry_run) return show_dry_run(plan, entries, session);
  if (options.plan_only)
    return show_plan(TRY(lock_plan(path, plan, entries, reused)), executor, session);

  Lineup lineup = TRY(line_up_with_progress(*machine, entries, trials_to_run(plan)));
  if (earlier.empty()) plan_clients(plan, lineup.agents);
  const RunDirectory run = TRY(lock_plan(path, plan, entries, reused));
  const UniqueFd lock = TRY(run.lock());
  TRY(switch_to_stored_tasks(lineup, run));
  const Result<> ran = executor.run(*machine, run, entries, lineup, trials_to_run(plan));
  const Exit exit = TRY(conclude(run, ran, lineup.purse.get(), executor, session));
  if (options.request.agents.empty()) suggest_a_real_agent(options.request);
  return exit;
}

Result<Exit> resume(const ResumeOptions& options, const Session& session) {
  if (!options.job_of.empty()) {
    TRY(slurm::work_as_job(options.run, options.job_of, session.cancellation));
    return Exit::done;
  }
  const Executor executor = TRY(Executor::choose(options.executor, options.machine));
  const RunDirectory run = TRY(RunDirectory::open(options.run));
  const UniqueFd lock = TRY(run.lock());
  const std::vector<TrialSlot> trials = TRY(open_trials(run));
  if (trials.empty()) return conclude(run, {}, nullptr, executor, session);
  TRY(expect_resumable(run));
  TRY(executor.expect_free_hand(run));

  Entries entries = TRY(stored_entries(run));
  TRY(renew_funds(run, options.max_cost, entries));
  MachineChoices choices = executor.own_machine();
  if (choices.sandbox.empty()) choices.sandbox = run.plan().sandbox;
  const auto machine = TRY(open_machine(session, private_folders(entries, run), choices));
  Lineup lineup = TRY(line_up_with_progress(*machine, entries, trials));
  if (options.max_cost) TRY(amend_cap(run, *options.max_cost, operator_name()));
  const Result<> ran = executor.run(*machine, run, entries, lineup, trials);
  return conclude(run, ran, lineup.purse.get(), executor, session);
}

}  // namespace proctor::cli
