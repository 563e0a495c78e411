#include "grade/ready_task.hpp"

#include <fmt/format.h>

#include "answer/answer.hpp"
#include "base/digest.hpp"
#include "base/installation.hpp"
#include "environment/system.hpp"
#include "environment/tools.hpp"
#include "grade/learning.hpp"
#include "grade/test_run.hpp"
#include "syntax/structure.hpp"
#include "task/harbor_task.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

Result<> vet_check(const Check& check) {
  if (const TestCommand* tests = check.tests()) TRY(runner_for(*tests));
  if (const auto* structure = std::get_if<StructureCheck>(&check.how)) {
    return vet_assertions(structure->assertions);
  }
  if (const auto* answer = std::get_if<AnswerRules>(&check.how)) return vet_answer_rules(*answer);
  return {};
}

Strings runners_named_by(const Task& task) {
  Strings names;
  for (const Check& check : task.checks) {
    const TestCommand* tests = check.tests();
    if (tests != nullptr && !tests->runner.empty()) names.push_back(tests->runner);
  }
  return names;
}

// Those of the task's shipped runners. If it names none, those of all.
Result<> adopt_conventions(ReadyTask& ready) {
  const Strings names = runners_named_by(ready.task);
  std::set<std::string> test_paths;
  for (const std::string& name : names.empty() ? shipped_names("runners") : names) {
    const Runner runner = TRY(load_runner(name, {}));
    test_paths.insert(runner.test_paths.begin(), runner.test_paths.end());
    std::ranges::copy(runner.runner_files, std::back_inserter(ready.runner_files));
  }
  ready.test_paths = ready.task.policy.test_paths;
  if (ready.test_paths.empty()) ready.test_paths.assign(test_paths.begin(), test_paths.end());
  return {};
}

Result<> apply_reference(const Machine& machine, ReadyTask& ready) {
  ready.scratch = std::make_shared<TempFolder>(TRY(machine.temp_folder()));
  const fs::path& scratch = ready.scratch->path();
  ready.reference = TRY(read_submission(ready.task.part("solutions") / "reference", scratch));
  const Changes& changes = ready.reference_changes =
      TRY(apply_patch(ready.workspace.baseline, ready.reference.patch, scratch));
  const Place place{.file = ready.task.reference_patch()};
  if (changes.rejection) {
    return bad_input(place, "the reference solution does not apply: " + *changes.rejection,
                     "write it again against the workspace as the agent gets it, after any planted "
                     "patch and the set-up");
  }
  if (!changes.left_out.empty()) {
    return bad_input(
        place,
        fmt::format("the reference solution adds {}, which no agent's patch would keep",
                    changes.left_out.front().path),
        "take it out of the solution, or name it in [patch] `include`");
  }
  return machine.sandbox().adopt(changes.folder);
}

// A lock outlives an upgrade of proctor, unless one of the task's own runners has been revised.
Result<std::string> digest_environment(const Task& task, const Workspace& workspace) {
  // Every lock of format 1 has this in its digest.
  constexpr const char* first_runners =
      "54540e82e7e67787661695f5725e5b5a15a42a5e0b96b112457c9a8ae913e976";
  Digest digest;
  digest.field(workspace.digest).field(workspace.environment.state).field(first_runners);
  for (const std::string& name : runners_named_by(task)) {
    const Runner runner = TRY(load_runner(name, {}));
    if (runner.revision > 1) digest.field(runner.name).field(std::to_string(runner.revision));
  }
  return digest.hex();
}

bool is_current(const std::optional<TaskLock>& lock, const ReadyTask& ready) {
  return lock && lock->task_digest == ready.digest() &&
         lock->environment_digest == ready.lock.environment_digest;
}

}  // namespace

Result<Submission> read_submission(const fs::path& stem, const fs::path& scratch) {
  const fs::path patch = stem.string() + ".patch";
  const fs::path answer = stem.string() + ".answer";
  Submission submission;
  if (is_file(patch)) submission.patch = TRY(read_patch_file(patch, scratch));
  if (is_file(answer)) submission.answer = TRY(read_text_file(answer));
  return submission;
}

Result<> vet_task(Task& task, const Scratch& scratch) {
  if (task.harbor) return {};
  for (const Check& check : task.checks) TRY(vet_check(check));
  for (const std::string& tool : task.environment.tools) {
    if (task.environment.pinned() == nullptr) TRY(find_tool(tool, task.environment.tools_place));
  }
  const TempFolder folder = TRY(scratch.folder());
  if (!task.source.patch.empty()) TRY(read_patch_file(task.source.patch, folder.path()));
  if (task.needs_patch && task.has_reference &&
      TRY(read_patch_file(task.reference_patch(), folder.path())).empty()) {
    return bad_input({.file = task.reference_patch()}, "the reference solution is empty",
                     "save a right solution here, as `git diff` writes it");
  }
  for (Task& variant : variants_of(task)) TRY(vet_task(variant, scratch));
  return pin_source(task);
}

Result<const ReadyTask*> ReadyTask::as_variant(const std::optional<std::string>& name) const {
  if (!name) return this;
  for (const ReadyTask& variant : variants) {
    if (variant.task.variant_name() == *name) return &variant;
  }
  return failure(fmt::format("{} has no variant \"{}\"", task.id, *name));
}

Result<ReadyTask> prepare_task(const Machine& machine, const Task& task) {
  TRY(expect_supported(task));
  const TaskDigests digests = TRY(digest_task(task));
  ReadyTask ready{.task = task, .lock = {.task_digest = digests.whole}};
  ready.workspace = TRY(prepare_workspace(machine, task, digests.source));
  ready.lock.environment_digest = TRY(digest_environment(task, ready.workspace));
  ready.lock.system_digest = ready.workspace.system;
  if (task.harbor) return ready;
  ready.lock.base_commit = ready.workspace.baseline.commit;
  if (is_file(task.lock_file())) {
    ready.lock_state =
        is_current(read_lock(task.lock_file()), ready) ? LockState::current : LockState::stale;
  }
  TRY(adopt_conventions(ready));
  TRY(apply_reference(machine, ready));
  return ready;
}

Result<ReadyTask> make_ready(const Machine& machine, const Task& task) {
  ReadyTask ready = TRY(prepare_task(machine, task));
  if (task.harbor) {
    for (const SystemRecipe& recipe : task.harbor->verifier_recipes())
      TRY(obtain_system(machine, recipe));
    return ready;
  }
  fs::path file = task.lock_file();
  if (ready.lock_state != LockState::current) {
    const auto learn = [&](const fs::path& folder) -> Result<> {
      TRY(learn_expectations(machine, ready));
      return write_lock(folder / "task.lock", ready.lock);
    };
    const std::string key = sha256(ready.digest() + ready.lock.environment_digest);
    file =
        TRY(machine.cache().obtain("expected", key, machine.cancellation(), learn)) / "task.lock";
  }
  std::optional<TaskLock> lock = read_lock(file);
  if (!lock) return failure(file.string() + " is damaged", "delete the folder that holds it");
  ready.lock = std::move(*lock);
  return ready;
}

}  // namespace proctor
