#include <fmt/format.h>

#include "base/unicode.hpp"
#include "cli/attendants.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/verbs.hpp"
#include "report/verdict_text.hpp"
#include "run/planning.hpp"
#include "run/scheduler.hpp"
#include "run/stored_inputs.hpp"
#include "task/harbor_task.hpp"

namespace proctor::cli {
namespace {

// A live display would garble the agent's steps, and what the person types.
class WarningsOnly final : public Observer {
 public:
  void trials_planned(std::size_t /*count*/) override {}
  void activity_began(const std::string& /*name*/, std::string_view /*phase*/) override {}
  void activity_ended(const std::string& /*name*/) override {}
  void attempt_ended(const std::string& /*name*/, const Trial& /*trial*/,
                     bool /*is_final*/) override {}
  void warn(const std::string& message) override { say(printable(message) + "\n"); }
};

Result<Entries> read_one_trial(const AttendOptions& options, const Session& session) {
  Entries entries = TRY(read_entries({.tasks = {options.task},
                                      .agents = {options.agent},
                                      .choices = options.choices,
                                      .judge = options.judge,
                                      .on_host = options.machine.on_host(),
                                      .prices = options.prices},
                                     session.cancellation));
  if (entries.tasks.size() != 1) {
    return bad_input({},
                     fmt::format("{} holds {}, and `attend` takes one", options.task,
                                 counted(entries.tasks.size(), "task")),
                     "name one task's folder");
  }
  TRY(expect_workspace(entries.tasks[0]));
  if (entries.agents[0].control) {
    return bad_input({}, options.agent + " is a control, which takes no help",
                     "name an agent, as in -a claude-code");
  }
  return entries;
}

// With one task and one agent, there is nothing to go on with if either cannot start.
Result<Lineup> line_up_one_trial(const Machine& machine, const Entries& entries) {
  Progress progress;
  Lineup lineup = TRY(line_up(machine, entries, {TrialSlot()}, progress));
  if (!lineup.tasks[0]) return Failure(lineup.tasks[0].error());
  const Result<ReadyAgent>& agent = lineup.agents[0];
  if (!agent) return Failure(agent.error());
  if (agent->obstacle) return Failure(*agent->obstacle);
  return lineup;
}

Result<Exit> show_attended(const RunDirectory& run, const Session& session) {
  const Trial trial = TRY(run.attempts(TrialSlot())).back();
  TRY(print(session.json ? json_document(trial) : verdict_text(trial)));
  say(fmt::format("\nThe patch, logs and verdict are in {}\n", printable(run.path().string())));
  return trial.counts() ? Exit::done : Exit::unfinished;
}

}  // namespace

Result<Exit> attend(const AttendOptions& options, const Session& session) {
  const fs::path path = options.output.empty() ? new_run_path() : options.output;
  Entries entries = TRY(read_one_trial(options, session));
  ActionFile actions;
  if (!options.actions.empty()) actions = TRY(ActionFile::load(options.actions));
  TRY(RunDirectory::expect_free(path));
  const auto machine = TRY(open_machine(session, private_folders(entries, path), options.machine));
  Plan plan = TRY(make_plan(*machine, entries, 1));
  plan.kind = "attended";
  Lineup lineup = TRY(line_up_one_trial(*machine, entries));
  plan_clients(plan, lineup.agents);
  const RunDirectory run = TRY(lock_plan(path, plan, entries));
  const UniqueFd lock = TRY(run.lock());
  TRY(switch_to_stored_tasks(lineup, run));

  FileAttendant file(actions);
  TerminalAttendant person(*machine);
  Attendant* attendant = &file;
  if (options.actions.empty()) {
    attendant = &person;
    say("Press Enter to step in. You are asked anyway when the agent ends.\n");
  }
  WarningsOnly observer;
  TRY(run_trials(*machine, run, lineup, {TrialSlot()}, observer, attendant));
  if (actions.unplayed() > 0) {
    observer.warn(fmt::format("The trial ended with {} of the file not played",
                              counted(actions.unplayed(), "action")));
  }
  return show_attended(run, session);
}

}  // namespace proctor::cli
