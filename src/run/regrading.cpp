#include "run/regrading.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/installation.hpp"
#include "environment/system.hpp"
#include "grade/grade.hpp"
#include "grade/rubric_check.hpp"
#include "model/call_log.hpp"
#include "run/planning.hpp"
#include "run/stored_inputs.hpp"
#include "run/trial.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

Trial without_verdict(Trial trial) {
  if (trial.reason >= Reason::no_patch || trial.reason == Reason::judge) {
    trial.reason.reset();
    trial.detail.clear();
  }
  trial.proctor_version = proctor_version();
  trial.strength.reset();
  trial.checks = {};
  trial.findings.clear();
  trial.judging.reset();
  trial.scope.reset();
  return trial;
}

Result<Regraded> regrade_trial(const Machine& machine, const RunDirectory& old,
                               const RunDirectory& fresh, const Result<ReadyTask>& task,
                               const TrialSlot& slot, const Trial& before) {
  const fs::path folder = old.path() / old.attempt_folder(slot, before.attempt);
  const bool has_work = (before.counts() || before.reason == Reason::judge) && before.patch;
  TempFolder records = TRY(fresh.begin_attempt());
  TRY(copy_folder(folder, records.path(), FileTimes::keep, [&](const Entry& entry) {
    if (old.plan().tasks[slot.task].graded_in_container) return true;
    return entry.type == Entry::Type::file && !entry.path.starts_with("check.");
  }));

  const PlannedTask& planned = fresh.plan().tasks[slot.task];
  Trial after = has_work ? without_verdict(before) : before;
  after.task_digest = planned.digest;
  after.category = planned.category;
  after.difficulty = planned.difficulty;
  after.language = planned.language;
  after.attempt = 1;
  after.work_from.reset();
  if (has_work) after.environment = planned.environment;
  if (has_work) {
    const Submission submission = TRY(stored_submission(folder, *before.patch));
    const Result<const ReadyTask*> variant =
        task ? task->as_variant(before.variant) : Failure(task.error());
    TRY(void_on_error(variant ? grade(machine, **variant, submission, records.path(), after)
                              : Failure(variant.error()),
                      after));
  }
  if (after.patch) after.patch->path = fresh.attempt_folder(slot, 1) / "patch.diff";
  TRY(fresh.commit(slot, after, records));
  return Regraded{.before = before, .after = std::move(after)};
}

// So that only a change to a task's recipe changes its system.
Result<> keep_system(const Task& stored, Task& task) {
  std::optional<SystemRecipe> before = stored.environment.recipe;
  std::optional<SystemRecipe>& now = task.environment.recipe;
  if (!before || !now) return {};
  task.environment.prefers_host = stored.environment.prefers_host;
  const Variables versions = std::exchange(before->versions, now->versions);
  if (TRY(recipe_key(*before)) != TRY(recipe_key(*now))) return {};
  now->digest = before->digest;
  now->versions = versions;
  return {};
}

}  // namespace

Result<Submission> stored_submission(const fs::path& folder, const PatchRecord& record) {
  Submission submission{.left_out = record.left_out};
  submission.patch = TRY(read_input_file(folder / "patch.diff"));
  if (sha256(submission.patch) != record.sha256) {
    return bad_input({.file = folder / "patch.diff"}, "this is not the patch that was graded",
                     "restore it from a copy");
  }
  if (is_file(folder / "answer.txt")) submission.answer = TRY(read_file(folder / "answer.txt"));
  return submission;
}

Result<Entries> entries_for_regrading(const RunDirectory& run, const Strings& names,
                                      bool follow_origins) {
  Entries entries = TRY(stored_entries(run));
  const std::vector<Task> named = TRY(select_tasks(names, {}));
  std::size_t replaced = 0;
  for (Task& task : entries.tasks) {
    // Its verdicts stand, since only a new trial would give another container.
    if (task.harbor) continue;
    const fs::path origin = follow_origins ? origin_of(run, task.id) : fs::path();
    const Task stored = task;
    if (const auto found = std::ranges::find(named, task.id, &Task::id); found != named.end()) {
      task = *found;
      ++replaced;
    } else if (!origin.empty() && is_file(origin / "task.toml")) {
      Task current = TRY(load_task(origin));
      if (current.id == task.id) task = std::move(current);
    }
    TRY(keep_system(stored, task));
  }
  if (names.empty() || replaced > 0) return entries;
  return bad_input({}, "none of those tasks is in the run",
                   "give tasks with the same ids as the run's");
}

Result<Plan> plan_regrading(const Machine& machine, const RunDirectory& old, Entries& entries) {
  Plan plan = TRY(make_plan(machine, entries, std::nullopt));
  plan.kind = old.plan().kind;
  plan.agents = old.plan().agents;
  plan.reused = old.plan().reused;
  plan.regraded_from = old.plan_digest();
  for (std::size_t i = 0; i < plan.tasks.size(); ++i) {
    // A copy has no pack; and the agents ran under the old limits, whatever the task says now.
    const PlannedTask& before = old.plan().tasks[i];
    PlannedTask& now = plan.tasks[i];
    const PlannedEnvironment environment = now.environment;
    if (now.digest == before.digest) now = before;
    now.environment = environment;
    now.network = before.network;
    now.limits = before.limits;
  }
  return plan;
}

Result<std::vector<Regraded>> regrade_trials(const Machine& machine, const RunDirectory& old,
                                             const RunDirectory& fresh, const Lineup& lineup,
                                             Observer& observer) {
  std::vector<std::pair<TrialSlot, Trial>> ended;
  for (const TrialSlot& slot : trial_order(old.plan())) {
    std::vector<Trial> attempts = TRY(old.attempts(slot));
    if (!attempts.empty()) ended.emplace_back(slot, std::move(attempts.back()));
  }
  observer.trials_planned(ended.size());
  return machine.slots().map<Regraded>(ended.size(), [&](std::size_t i) -> Result<Regraded> {
    const auto& [slot, before] = ended[i];
    const std::string name = trial_name(old.plan(), slot);
    const Activity activity(observer, name, "grading");
    Regraded regraded =
        TRY(regrade_trial(machine, old, fresh, lineup.tasks[slot.task], slot, before));
    observer.attempt_ended(name, regraded.after, true);
    return regraded;
  });
}

Result<> repeat_judging(const Machine& machine, const ReadyTask& task, const Trial& voided,
                        const fs::path& its_folder, const fs::path& records, Trial& trial) {
  if (!voided.patch) return failure("the attempt that was not judged has no patch");
  const Submission submission = TRY(stored_submission(its_folder, *voided.patch));
  // Each call stays in the log of the one attempt that paid for it.
  TRY(copy_folder(its_folder, records, FileTimes::keep, [](const Entry& entry) {
    return !records_calls(entry.path) && entry.path != "trial.json";
  }));
  const int attempt = trial.attempt;
  trial = voided;
  trial.attempt = attempt;
  trial.work_from = voided.work_from.value_or(voided.attempt);
  // A judge voids only a trial that had nothing else against it.
  trial.reason.reset();
  trial.detail.clear();
  trial.judging.reset();
  std::erase_if(trial.checks.edit(), [](const CheckResult& check) { return !check.decided; });
  return judge_rubrics(machine, task, submission, records, trial);
}

}  // namespace proctor
