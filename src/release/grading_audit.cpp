#include "release/grading_audit.hpp"

#include <mutex>
#include <set>

#include <fmt/format.h>

#include "base/files.hpp"
#include "environment/system.hpp"
#include "grade/learning.hpp"
#include "release/bundled_environments.hpp"
#include "release/bundled_inputs.hpp"
#include "release/record_audit.hpp"
#include "release/verdict_audit.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

struct AuditedTrial {
  std::string name;
  fs::path folder;
  Trial record;
  Result<Strings> differences;
};

// A task of one run, or a variant of it.
struct AuditedTask {
  Task task;
  PlannedEnvironment planned;
  std::vector<AuditedTrial> trials;
  Result<ReadyTask> ready;
};

// Those that count and have a patch. Whatever cannot be read is a fault already.
std::vector<AuditedTrial> trials_to_grade(const RunDirectory& run, std::size_t task) {
  std::vector<AuditedTrial> trials;
  for (const TrialSlot& slot : trial_order(run.plan())) {
    if (slot.task != task) continue;
    std::vector<Trial> attempts = run.attempts(slot).value_or(std::vector<Trial>());
    if (attempts.empty() || !attempts.back().counts() || !attempts.back().patch) continue;
    const fs::path folder =
        run.path() / run.attempt_folder(slot, static_cast<int>(attempts.size()));
    if (!is_file(folder / "patch.diff")) continue;
    trials.push_back({.name = trial_name(run.plan(), slot),
                      .folder = folder,
                      .record = std::move(attempts.back())});
  }
  return trials;
}

class GradingAudit {
 public:
  GradingAudit(const VerifyRequest& request, Observer& observer, Audit& audit)
      : request_(request), observer_(observer), audit_(audit) {}

  Result<> load_tasks(const RunDirectory& run, const Withheld& withheld, const fs::path& scratch) {
    for (std::size_t i = 0; i < run.plan().tasks.size(); ++i) {
      const PlannedTask& planned = run.plan().tasks[i];
      if (withheld.has_any_of(planned.id)) continue;
      Result<Task> task = load_bundled_task(audit_.bundle, run, planned, scratch);
      if (!task) {
        TRY(audit_.blame("task", copied_task_folder(run.inputs(), planned.id), task.error()));
        continue;
      }
      TRY(audit_planned_task(run, planned, *task, audit_));
      if (task->harbor) {
        audit_.not_checked.push_back(fmt::format(
            "the verdicts on {}, which were given on containers that are gone", planned.id));
        continue;
      }
      const std::vector<AuditedTrial> trials = trials_to_grade(run, i);
      for (Task& form : with_variants({*task})) {
        AuditedTask audited{.task = std::move(form), .planned = planned.environment};
        std::ranges::copy_if(trials, std::back_inserter(audited.trials), [&](const auto& trial) {
          return trial.record.variant.value_or("") == audited.task.variant_name();
        });
        if (!audited.trials.empty()) tasks_.push_back(std::move(audited));
      }
    }
    return {};
  }

  Result<> grade_all(const Cache& cache, const fs::path& scratch,
                     const Cancellation& cancellation) {
    if (tasks_.empty()) return {};
    const fs::path archive = audit_.bundle / environments_file;
    const bool imports = is_file(archive) && !request_.rebuild;
    MachineOptions options = request_.machine;
    // A stranger's workspaces must never be taken for the user's own.
    if (imports) options.cache = scratch / "cache";
    if (!request_.rebuild)
      options.before_going_online = [this](const auto& step) { return refuse(step); };
    machine_ = TRY(Machine::open(cancellation, {audit_.bundle, cache.root()}, options));
    if (imports) {
      Result<Shipment> imported = import_environments(*machine_, archive);
      if (!imported) return audit_.blame("environment", archive, imported.error());
      imported_ = std::move(*imported);
    }
    TRY(make_tasks_ready());
    return grade_trials();
  }

 private:
  static constexpr const char* no_consent = "it needs the network";

  Result<> refuse(const std::string& step) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::count(audit_.needs_network, step) == 0) audit_.needs_network.push_back(step);
    return failure(no_consent);
  }

  void note_difference(std::string text) {
    if (std::ranges::count(audit_.differences, text) == 0)
      audit_.differences.push_back(std::move(text));
  }

  // The plan's own system if that is at hand, and else whatever its recipe gives now.
  Result<> choose_system(const PlannedEnvironment& planned, Task& task) {
    std::optional<SystemRecipe>& recipe = task.environment.recipe;
    if (!recipe || task.environment.pinned() == nullptr) {
      note_difference(
          fmt::format("some tasks are not pinned: they ran on {}, and were graded again "
                      "on this machine's {}",
                      planned.system, describe_host()));
      return {};
    }
    if (machine_->cache().find("systems", planned.digest.value_or("none")))
      recipe->digest = planned.digest;
    const System system = TRY(obtain_system(*machine_, *recipe));
    recipe->digest = system.digest;
    if (!planned.digest || planned.digest == system.digest) return {};
    const std::string difference =
        fmt::format("the digest of {} differs: the plan names {}, and here it is {}",
                    recipe->describe(), *planned.digest, system.digest);
    if (imported_.entries.empty()) {
      note_difference(difference);
    } else {
      audit_.blame("environment", environments_file, difference);
    }
    return {};
  }

  Result<> settle_environment(AuditedTask& audited) {
    Task& task = audited.task;
    TRY(vet_task(task, machine_->cache().scratch()));
    TRY(choose_system(audited.planned, task));
    if (!imported_.entries.empty() && TRY(renew_imported_workspace(*machine_, task, imported_))) {
      trusted_setups_.insert(task.id);
    }
    return {};
  }

  // A task's lock is not covered by its digest, so what is expected is always worked out anew.
  Result<ReadyTask> learn(const Task& task) {
    const Activity activity(observer_, task.id, "preparing");
    ReadyTask ready = TRY(prepare_task(*machine_, task));
    TRY(learn_expectations(*machine_, ready));
    return ready;
  }

  Result<> note_mishap(const Error& error, const std::string& name) {
    if (error.kind == Error::Kind::interrupted) return Failure(error);
    if (!error.cause.ends_with(no_consent)) audit_.mishaps.push_back(error.while_doing(name));
    return {};
  }

  Result<> make_tasks_ready() {
    for (AuditedTask& audited : tasks_) {
      const Result<> settled = settle_environment(audited);
      if (!settled) audited.ready = Failure(settled.error());
    }
    machine_->slots().for_each(tasks_.size(), [&](std::size_t i) {
      if (tasks_[i].ready) tasks_[i].ready = learn(tasks_[i].task);
    });
    std::ranges::sort(audit_.needs_network);
    for (const AuditedTask& audited : tasks_) {
      if (!audited.ready) TRY(note_mishap(audited.ready.error(), audited.task.id));
    }
    if (trusted_setups_.empty()) return {};
    audit_.not_checked.push_back(
        fmt::format("what the set-up of {} left, which came with the bundle; --rebuild repeats it",
                    abridge(join({trusted_setups_.begin(), trusted_setups_.end()}, ", "), 200)));
    return {};
  }

  Result<> grade_trials() {
    std::vector<std::pair<const ReadyTask*, AuditedTrial*>> work;
    for (AuditedTask& audited : tasks_) {
      if (!audited.ready) continue;
      for (AuditedTrial& trial : audited.trials) work.emplace_back(&*audited.ready, &trial);
    }
    machine_->slots().for_each(work.size(), [&](std::size_t i) {
      const auto [ready, trial] = work[i];
      if (machine_->cancellation().cancelled()) return;
      const Activity activity(observer_, trial->name, "grading");
      trial->differences =
          differences_on_regrading(*machine_, *ready, trial->record, trial->folder);
    });
    if (machine_->cancellation().cancelled()) return interrupted();
    for (const auto& [ready, trial] : work) {
      if (!trial->differences) {
        TRY(note_mishap(trial->differences.error(), trial->name));
        continue;
      }
      ++audit_.regraded;
      for (const std::string& difference : *trial->differences) {
        audit_.blame("verdict", trial->folder, difference);
      }
    }
    return {};
  }

  const VerifyRequest& request_;
  Observer& observer_;
  Audit& audit_;
  std::mutex mutex_;
  std::unique_ptr<Machine> machine_;
  std::vector<AuditedTask> tasks_;  // after the machine, in whose scratch space they live
  Shipment imported_;
  std::set<std::string> trusted_setups_;
};

}  // namespace

Result<> audit_grading(const VerifyRequest& request, const std::vector<RunDirectory>& runs,
                       const Withheld& withheld, const Cancellation& cancellation,
                       Observer& observer, Audit& audit) {
  const Cache cache = TRY(Cache::open());
  const TempFolder scratch = TRY(cache.scratch().folder());
  GradingAudit grading(request, observer, audit);
  for (const RunDirectory& run : runs) TRY(grading.load_tasks(run, withheld, scratch.path()));
  return grading.grade_all(cache, scratch.path(), cancellation);
}

}  // namespace proctor
