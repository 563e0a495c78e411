#include "release/record_audit.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/glob.hpp"
#include "run/planning.hpp"

namespace proctor {
namespace {

std::optional<std::string> contradiction_in(const Trial& trial, const PlannedTask& task) {
  const bool was_submitted = !trial.reason || trial.reason >= Reason::no_patch;
  if (was_submitted && !trial.patch && !task.graded_in_container)
    return "it has a verdict, and no patch";
  if (!trial.reason && trial.checks.empty()) return "it is recorded as a pass, and has no check";
  if (was_submitted && !trial.interventions.empty())
    return "it leaves out that a person stepped in";
  const auto failed = std::ranges::find_if(
      trial.checks, [](const CheckResult& check) { return check.required && !check.passed; });
  if (trial.reason == Reason::checks && failed == trial.checks.end()) {
    return "it is recorded as failing its checks, and none failed";
  }
  if (trial.reason) return std::nullopt;
  if (failed != trial.checks.end()) {
    return fmt::format("it is recorded as a pass, and its check \"{}\" did not pass", failed->name);
  }
  if (std::ranges::any_of(trial.findings, &Finding::fatal)) {
    return "it is recorded as a pass, and has a fatal finding";
  }
  return std::nullopt;
}

bool is_as_planned(const Trial& trial, const Plan& plan, const TrialSlot& slot, int attempt) {
  const PlannedTask& task = plan.tasks[slot.task];
  const bool rotates = plan.kind != "outside" && !plan.regraded_from;
  const bool has_its_variant =
      rotates ? trial.variant == task.variant_for(slot.replicate)
              : !trial.variant || std::ranges::count(task.variants, *trial.variant) > 0;
  return has_its_variant && trial.attempt == attempt && trial.task == task.id &&
         trial.category == task.category && trial.difficulty == task.difficulty &&
         trial.language == task.language && (!trial.reused_from || !plan.preregistered()) &&
         (plan.kind == "outside" || trial.model == plan.agents[slot.agent].model);
}

Result<> audit_patch(const fs::path& folder, const Trial& trial, bool may_be_absent, Audit& audit) {
  const fs::path file = folder / "patch.diff";
  if (!trial.patch || (may_be_absent && !is_file(file))) return {};
  if (!is_file(file)) {
    audit.blame("patch", file, "this file is missing");
  } else if (TRY(sha256_file(file)) != trial.patch->sha256) {
    audit.blame("patch", file, "this is not the patch that was graded");
  }
  return {};
}

// Records that no reader would come to.
Result<> audit_strays(const RunDirectory& run, const std::set<fs::path>& read, Audit& audit) {
  if (!is_folder(run.path() / "trials")) return {};
  return walk_folder(run.path() / "trials", [&](const Entry& entry) -> Result<bool> {
    if (!glob_matches("*/*/*", entry.path)) return true;
    const fs::path folder = fs::path("trials") / entry.path;
    if (entry.type == Entry::Type::folder && !read.contains(folder)) {
      audit.blame("trial", run.path() / folder,
                  "no table counts this attempt: it is not in the "
                  "plan, or one before it counts or is missing");
    }
    return false;
  });
}

}  // namespace

Strings missing_trials(const RunDirectory& run) {
  Strings missing;
  // Outside work is recorded as it is handed in.
  if (run.plan().kind == "outside") return missing;
  for (const TrialSlot& slot : trial_order(run.plan())) {
    if (!is_folder(run.path() / run.attempt_folder(slot, 1))) {
      missing.push_back(trial_name(run.plan(), slot));
    }
  }
  return missing;
}

Result<> audit_trials(const RunDirectory& run, const Withheld& withheld, Audit& audit) {
  std::set<fs::path> read;
  bool is_all_read = true;
  for (const TrialSlot& slot : trial_order(run.plan())) {
    const Result<std::vector<Trial>> attempts = run.attempts(slot);
    if (!attempts) {
      TRY(audit.blame("verdict", run.path() / run.attempt_folder(slot, 1), attempts.error()));
      is_all_read = false;
      continue;
    }
    audit.trials += attempts->empty() ? 0 : 1;
    for (int number = 0; const Trial& trial : *attempts) {
      const fs::path folder = run.path() / *read.insert(run.attempt_folder(slot, ++number)).first;
      if (!is_as_planned(trial, run.plan(), slot, number)) {
        audit.blame("trial", folder,
                    "its task, variant, model, number or origin is not what the plan says");
      }
      if (const auto why = contradiction_in(trial, run.plan().tasks[slot.task]))
        audit.blame("verdict", folder, *why);
      TRY(audit_patch(folder, trial, withheld.has_any_of(trial.task), audit));
    }
  }
  return is_all_read ? audit_strays(run, read, audit) : Result<>();
}

Result<> audit_planned_task(const RunDirectory& run, const PlannedTask& planned, const Task& task,
                            Audit& audit) {
  const PlannedTask actual = TRY(plan_task(task));
  const Json both = Json(Plan{.tasks = {planned, actual}}).at("tasks");
  Strings fields{"id",   "category",  "difficulty", "language",
                 "tags", "must_pass", "variants",   "graded_in_container"};
  // A regraded run keeps those under which its agents worked.
  if (!run.plan().regraded_from) fields.insert(fields.end(), {"limits", "network"});
  for (const std::string& field : fields) {
    if (both[0].at(field) == both[1].at(field)) continue;
    audit.blame("plan", run.path() / "plan.json",
                fmt::format("the `{}` of {} is not the task's own", field, planned.id));
  }
  return {};
}

}  // namespace proctor
