#include "run/outside_run.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "record/additions.hpp"
#include "run/stored_inputs.hpp"
#include "terms/run_marker.hpp"

namespace proctor {
namespace {

// On the folder itself, which must stay empty until the run is made. Others hold it only briefly.
Result<UniqueFd> await_turn_at(const fs::path& folder) {
  UniqueFd turn = TRY(open_file(folder, O_RDONLY | O_DIRECTORY));
  if (TEMP_FAILURE_RETRY(flock(turn.get(), LOCK_EX)) != 0) return errno_failure("lock", folder);
  return turn;
}

Result<> expect_room_for_run(const fs::path& path) {
  const Result<> is_free = RunDirectory::expect_free(path);
  if (is_free) return {};
  return bad_input(is_free.error().place, is_free.error().cause,
                   "give --into a new folder, or one that `grade --into` made");
}

Result<PlannedTask> task_to_record(const RunDirectory& run, const PlannedTask& task) {
  const auto held = std::ranges::find(run.plan().tasks, task.id, &PlannedTask::id);
  if (held == run.plan().tasks.end()) return task;
  const bool is_same_system = held->environment.pinned == task.environment.pinned &&
                              held->environment.digest == task.environment.digest;
  if (held->digest == task.digest && is_same_system) return *held;
  return bad_input(
      {.file = run.path()},
      fmt::format(
          "this run has {} {}", task.id,
          held->digest == task.digest ? "in another environment" : "as it was before a change"),
      fmt::format("grade with the run's own copy, {}, in the same environment; or `proctor "
                  "regrade` the run, and add to the new one",
                  copied_task_folder(run.inputs(), task.id).string()));
}

// What was said once of an agent need not be said again, and must not be contradicted.
Result<> agree_on(std::optional<std::string>& held, const std::optional<std::string>& given,
                  std::string_view what, const std::string& agent) {
  if (!held) held = given;
  if (!given || given == held) return {};
  return bad_input({},
                   fmt::format(R"({} is in this run with the {} "{}", not "{}")", agent, what,
                               held.value_or(""), *given),
                   "give --as another name, so that the two are counted apart");
}

Result<> keep_vendors_apart(const RunDirectory& run, const Trial& trial) {
  const auto is_vendors = [](const Trial& one) { return one.provenance == "vendor-submitted"; };
  for (const TrialSlot& slot : trial_order(run.plan())) {
    if (run.plan().agents[slot.agent].name != trial.agent) continue;
    const std::vector<Trial> attempts = TRY(run.attempts(slot));
    if (attempts.empty()) continue;
    if (is_vendors(attempts.back()) == is_vendors(trial)) return {};
    return bad_input({},
                     fmt::format(R"({} is in this run with the provenance "{}", not "{}")",
                                 trial.agent, attempts.back().provenance, trial.provenance),
                     "give the same --provenance, or give --as another name");
  }
  return {};
}

Result<Addition> addition_for(const RunDirectory& run, const OutsideTrial& newcomer) {
  const Plan& plan = run.plan();
  if (plan.kind != "outside") {
    return bad_input({.file = run.path()},
                     "proctor ran the trials of this run, so work from elsewhere cannot join them",
                     "give --into a new folder; `proctor report` takes both runs");
  }
  const Trial& trial = newcomer.trial;
  Addition addition{.agent = {.name = trial.agent},
                    .judges = plan.judges.empty() ? newcomer.plan.judges : plan.judges};
  addition.task = TRY(task_to_record(run, newcomer.plan.tasks.at(0)));
  if (!newcomer.plan.judges.empty() && newcomer.plan.judges != addition.judges) {
    return bad_input({.file = run.path()}, "this run has other judges",
                     "give --judge the same file as before");
  }
  const auto held = std::ranges::find(plan.agents, trial.agent, &PlannedAgent::name);
  if (held != plan.agents.end()) addition.agent = *held;
  TRY(agree_on(addition.agent.version, trial.agent_version, "version", trial.agent));
  TRY(agree_on(addition.agent.model, trial.model, "model", trial.agent));
  TRY(keep_vendors_apart(run, trial));
  return addition;
}

// None until the plan has both the task and the agent.
std::optional<TrialSlot> slot_in(const Plan& plan, const Trial& trial) {
  const auto task = std::ranges::find(plan.tasks, trial.task, &PlannedTask::id);
  const auto agent = std::ranges::find(plan.agents, trial.agent, &PlannedAgent::name);
  if (task == plan.tasks.end() || agent == plan.agents.end()) return std::nullopt;
  return TrialSlot{.task = static_cast<std::size_t>(task - plan.tasks.begin()),
                   .agent = static_cast<std::size_t>(agent - plan.agents.begin()),
                   .replicate = trial.replicate};
}

// Gives the trial the first replicate that has no counted outcome.
Result<> number_outside_trial(const RunDirectory& run, Trial& trial, Observer& observer) {
  while (const std::optional<TrialSlot> slot = slot_in(run.plan(), trial)) {
    const std::vector<Trial> attempts = TRY(run.attempts(*slot));
    trial.attempt = static_cast<int>(attempts.size()) + 1;
    if (attempts.empty() || !attempts.back().counts()) break;
    if (trial.commit && trial.commit == attempts.back().commit) {
      observer.warn(fmt::format("replicate {} is this same commit", trial.replicate));
    }
    ++trial.replicate;
  }
  return {};
}

Result<> make_place_for(const fs::path& path, OutsideTrial& newcomer, Observer& observer) {
  Trial& trial = newcomer.trial;
  if (!is_run_directory(path)) {
    Plan& plan = newcomer.plan;
    plan.kind = "outside";
    plan.agents = {{.name = trial.agent, .version = trial.agent_version, .model = trial.model}};
    TRY(lock_plan(path, plan, newcomer.entries));
    return {};
  }
  const RunDirectory run = TRY(RunDirectory::open(path));
  Addition addition = TRY(addition_for(run, newcomer));
  TRY(number_outside_trial(run, trial, observer));
  addition.agent.replicates = std::max(addition.agent.replicates, trial.replicate);
  trial.agent_version = addition.agent.version;
  trial.model = addition.agent.model;
  TRY(add_inputs(run, newcomer.entries));
  return append_addition(run, addition);
}

}  // namespace

Result<> expect_run_to_take(const fs::path& path, const OutsideTrial& newcomer) {
  const UniqueFd turn = is_folder(path) ? TRY(await_turn_at(path)) : UniqueFd();
  if (!turn || !is_run_directory(path)) {
    // Another process may have made it just now.
    return !turn && is_folder(path) ? Result<>() : expect_room_for_run(path);
  }
  TRY(addition_for(TRY(RunDirectory::open(path)), newcomer));
  return {};
}

Result<Trial> add_to_outside_run(const fs::path& path, OutsideTrial newcomer,
                                 const fs::path& records, Observer& observer) {
  TRY(make_folders(path));
  const UniqueFd turn = TRY(await_turn_at(path));
  TRY(make_place_for(path, newcomer, observer));

  const RunDirectory run = TRY(RunDirectory::open(path));
  Trial& trial = newcomer.trial;
  const std::optional<TrialSlot> slot = slot_in(run.plan(), trial);
  if (!slot) return failure("the run's amendments lack the trial that was just added");
  TempFolder files = TRY(run.begin_attempt());
  TRY(copy_folder(records, files.path(), FileTimes::keep));
  if (trial.patch) trial.patch->path = run.attempt_folder(*slot, trial.attempt) / "patch.diff";
  TRY(run.commit(*slot, trial, files));
  return std::move(trial);
}

}  // namespace proctor
