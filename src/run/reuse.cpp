#include "run/reuse.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "run/regrading.hpp"

namespace proctor {
namespace {

// The position of each of the new plan's tasks or agents in an old one, if it is there unchanged.
using Counterparts = std::vector<std::optional<std::size_t>>;

std::optional<std::string> change_in_task(const Plan& old, const PlannedTask& before,
                                          const Plan& plan, const PlannedTask& now,
                                          bool is_judged) {
  if (before.digest != now.digest) return "it has changed";
  if (Json(before.environment) != Json(now.environment)) return "its environment has changed";
  if (is_judged && old.judges != plan.judges) return "its judges have changed";
  return std::nullopt;
}

Counterparts unchanged_tasks(const Plan& old, const Plan& plan, const Entries& entries,
                             Strings& changes) {
  Counterparts found(plan.tasks.size());
  for (std::size_t i = 0; i < plan.tasks.size(); ++i) {
    const PlannedTask& now = plan.tasks[i];
    const auto before = std::ranges::find(old.tasks, now.id, &PlannedTask::id);
    if (before == old.tasks.end()) continue;
    if (const auto change =
            change_in_task(old, *before, plan, now, entries.tasks[i].has_rubric())) {
      changes.push_back(fmt::format("{}, as {}", now.id, *change));
    } else {
      found[i] = static_cast<std::size_t>(before - old.tasks.begin());
    }
  }
  return found;
}

Counterparts unchanged_agents(const Plan& old, const Plan& plan, Strings& changes) {
  Counterparts found(plan.agents.size());
  for (std::size_t i = 0; i < plan.agents.size(); ++i) {
    const PlannedAgent& now = plan.agents[i];
    const auto before = std::ranges::find(old.agents, now.name, &PlannedAgent::name);
    if (before == old.agents.end()) continue;
    if (before->digest != now.digest || before->version != now.version) {
      changes.push_back(now.name + ", as it has changed");
    } else {
      found[i] = static_cast<std::size_t>(before - old.agents.begin());
    }
  }
  return found;
}

// Takes nothing unless the trial has a counted outcome.
Result<> take_trial(const RunDirectory& old, const TrialSlot& slot, Plan& plan,
                    std::vector<ReusedAttempt>& taken) {
  std::vector<Trial> attempts = TRY(old.attempts(slot));
  if (attempts.empty() || !attempts.back().counts()) return {};
  const Trial& last = attempts.back();
  if (last.proctor_version != plan.proctor_version) return {};
  if (last.patch) {
    TRY(stored_submission(old.path() / old.attempt_folder(slot, last.attempt), *last.patch));
  }
  const std::string origin = last.reused_from.value_or(old.plan_digest());
  plan.reused.push_back(
      {.task = last.task, .agent = last.agent, .replicate = last.replicate, .plan = origin});
  for (Trial& trial : attempts) {
    trial.reused_from = origin;
    fs::path folder = old.attempt_folder(slot, trial.attempt);
    taken.push_back({.trial = std::move(trial), .run = old.path(), .folder = std::move(folder)});
  }
  return {};
}

Result<> reuse_from(const RunDirectory& old, const Entries& entries, Plan& plan,
                    std::vector<ReusedAttempt>& taken, Observer& observer) {
  const std::string name = old.path().string();
  if (old.plan().proctor_version != plan.proctor_version) {
    observer.warn(fmt::format("nothing is reused from {}, which proctor {} made", name,
                              old.plan().proctor_version));
    return {};
  }
  Strings changes;
  const Counterparts tasks = unchanged_tasks(old.plan(), plan, entries, changes);
  const Counterparts agents = unchanged_agents(old.plan(), plan, changes);
  const std::size_t before = plan.reused.size();
  for (const TrialSlot& slot : trials_to_run(plan)) {
    const std::optional<std::size_t> task = tasks[slot.task];
    const std::optional<std::size_t> agent = agents[slot.agent];
    if (!task || !agent) continue;
    TRY(take_trial(old, {.task = *task, .agent = *agent, .replicate = slot.replicate}, plan,
                   taken));
  }
  if (!changes.empty()) {
    observer.warn(abridge(fmt::format("not reused from {}: {}", name, join(changes, "; ")), 1000));
  }
  if (plan.reused.size() == before) {
    observer.warn(name + " has no trial to reuse");
  } else if (member(old.plan().prices, "as_of") != member(plan.prices, "as_of")) {
    observer.warn(name + " had other prices, and its trials keep the costs that they had");
  }
  return {};
}

}  // namespace

Result<std::vector<RunDirectory>> open_runs_to_reuse(const std::vector<fs::path>& paths) {
  std::vector<RunDirectory> runs;
  for (const fs::path& path : paths) {
    RunDirectory run = TRY(RunDirectory::open(path));
    // After a regrading, a trial names a task that its agent may never have seen.
    if (run.plan().kind != "run" || run.plan().regraded_from) {
      return bad_input({.file = path}, "this run was not made by `run`, so it cannot be reused",
                       "give the run in which proctor ran the agents unattended");
    }
    runs.push_back(std::move(run));
  }
  return runs;
}

Result<std::vector<ReusedAttempt>> plan_reuse(const std::vector<RunDirectory>& earlier,
                                              const Entries& entries, Plan& plan,
                                              Observer& observer) {
  std::vector<ReusedAttempt> taken;
  for (const RunDirectory& old : earlier) TRY(reuse_from(old, entries, plan, taken, observer));
  return taken;
}

Result<> copy_reused(const std::vector<ReusedAttempt>& attempts, const fs::path& new_run) {
  for (const ReusedAttempt& attempt : attempts) {
    const fs::path folder = new_run / attempt.folder;
    TRY(make_folders(folder));
    TRY(copy_folder(attempt.run / attempt.folder, folder, FileTimes::keep, [](const Entry& entry) {
      return entry.type != Entry::Type::link && entry.path != "trial.json";
    }));
    TRY(write_file(folder / "trial.json", json_document(attempt.trial)));
  }
  return {};
}

std::vector<TrialSlot> trials_to_run(const Plan& plan) {
  std::set<std::tuple<std::string_view, std::string_view, int>> reused;
  for (const ReusedTrial& trial : plan.reused)
    reused.emplace(trial.task, trial.agent, trial.replicate);
  std::vector<TrialSlot> slots = trial_order(plan);
  std::erase_if(slots, [&](const TrialSlot& slot) {
    return reused.contains(
        {plan.tasks[slot.task].id, plan.agents[slot.agent].name, slot.replicate});
  });
  return slots;
}

}  // namespace proctor
