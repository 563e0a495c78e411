#include <fmt/format.h>

#include "author/promotion.hpp"
#include "author/validation.hpp"
#include "base/files.hpp"
#include "cli/authoring.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "report/columns.hpp"
#include "task/harbor_task.hpp"
#include "task/pack.hpp"

namespace proctor::cli {
namespace {

// What was not named is taken from the one failed trial that fits the rest.
Result<TrialSlot> slot_to_promote(const RunDirectory& run, const PromoteOptions& options) {
  const Plan& plan = run.plan();
  const TrialSlot named =
      TRY(find_slot(plan, options.task.empty() ? plan.tasks.at(0).id : options.task,
                    options.agent.empty() ? plan.agents.at(0).name : options.agent,
                    options.agent.empty() ? 1 : options.replicate.value_or(1)));
  std::vector<TrialSlot> failed;
  Strings names;
  for (const TrialSlot& slot : trial_order(plan)) {
    if ((!options.task.empty() && slot.task != named.task) ||
        (!options.agent.empty() && slot.agent != named.agent) ||
        slot.replicate != options.replicate.value_or(slot.replicate)) {
      continue;
    }
    const std::vector<Trial> attempts = TRY(run.attempts(slot));
    const auto is_replicate = [&](const TrialSlot& other) {
      return other.task == slot.task && other.agent == slot.agent;
    };
    if (attempts.empty() || !attempts.back().counts() ||
        attempts.back().outcome() == Outcome::pass || std::ranges::any_of(failed, is_replicate)) {
      continue;
    }
    failed.push_back(slot);
    names.push_back(trial_name(plan, slot));
  }
  if (failed.size() == 1) return failed[0];
  if (failed.empty()) {
    return bad_input({.file = run.path()},
                     "no such trial failed: each has passed, is void or has not ended",
                     "name one that `proctor report` shows as fail or incomplete");
  }
  return bad_input({.file = run.path()},
                   "several trials failed: " + abridge(join(names, ", "), 1000),
                   "name one by its task, and by -a");
}

Result<Validation> validate_promoted(const Promotion& promotion, const PromoteOptions& options,
                                     const Session& session) {
  Task task = TRY(load_one_task(real_path(promotion.folder)));
  TRY(expect_workspace(task));
  task.environment.prefers_host = options.machine.on_host();
  const auto machine = TRY(open_machine(session, private_folders_of({task}), options.machine));
  TRY(vet_task(task, machine->cache().scratch()));
  Progress progress;
  const Activity activity(progress, task.id, "validating");
  constexpr int gradings_of_the_reference = 3;
  return validate_task(*machine, task, gradings_of_the_reference);
}

}  // namespace

Result<Exit> promote(const PromoteOptions& options, const Session& session) {
  const RunDirectory run = TRY(RunDirectory::open(options.run));
  const Promotion promotion =
      TRY(promote_trial(run, TRY(slot_to_promote(run, options)), options.pack, options.id));
  const Validation validation = TRY(validate_promoted(promotion, options, session));
  Strings problems;
  for (const Problem& problem : validation.problems) problems.push_back(problem.message);
  const Json result{{"task", promotion.id},
                    {"folder", promotion.folder.string()},
                    {"new", promotion.is_new},
                    {"wrong", promotion.wrong ? Json(promotion.wrong->string()) : Json()},
                    {"valid", validation.valid()},
                    {"problems", problems}};
  const std::string text = fmt::format(
      "{} is {} task that must pass.\n{}\n{}", promotion.folder.string(),
      promotion.is_new ? "a new" : "now a",
      promotion.wrong ? "The failed work is " + promotion.wrong->string()
                      : "The trial left no work that fails the checks, so wrong/ gets none.",
      validation.valid() ? "It is valid." : "It is NOT VALID:\n  " + join(problems, "\n  "));
  TRY(print(session.json ? json_document(result) : indented(text, "")));
  return validation.valid() ? Exit::done : Exit::said_no;
}

}  // namespace proctor::cli
