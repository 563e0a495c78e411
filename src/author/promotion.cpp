#include "author/promotion.hpp"

#include <fmt/format.h>

#include "author/pack_folder.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "environment/workspace.hpp"
#include "task/contents.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

Result<Trial> failed_trial(const RunDirectory& run, const TrialSlot& slot) {
  const std::vector<Trial> attempts = TRY(run.attempts(slot));
  const std::string name = trial_name(run.plan(), slot);
  if (attempts.empty() || !attempts.back().counts()) {
    return bad_input({.file = run.path()}, name + " has no counted outcome",
                     "run `proctor resume` first");
  }
  if (attempts.back().outcome() == Outcome::pass) {
    return bad_input(
        {.file = run.path()}, name + " passed",
        "name a trial that failed, with -a and -r; `proctor report --full` lists them");
  }
  return attempts.back();
}

// The task as the trial met it, needing nothing of the run.
Result<> write_promoted(Task task, const std::string& id, const fs::path& folder,
                        const fs::path& scratch) {
  task.id = id;
  task.variants.clear();
  TRY(copy_tasks({task}, scratch));
  TRY(copy_folder(copied_task_folder(scratch, id), folder, FileTimes::renew));
  TRY(remove_path(folder / "task.lock"));
  Json settings = TRY(read_toml_file(folder / "task.toml")).values;
  if (!task.source.folder.empty()) {
    TRY(copy_folder(task.source.folder, folder / "repo", FileTimes::renew));
    settings["source"].erase("path");
  }
  if (settings["source"].empty()) settings.erase("source");
  settings["must_pass"] = true;
  if (std::ranges::count(task.tags, "regression") == 0) task.tags.emplace_back("regression");
  settings["tags"] = task.tags;
  return write_file(folder / "task.toml", readable_toml_text(settings));
}

// A task that the pack has already keeps its file as its author wrote it.
Result<> mark_existing(const Task& tried, const fs::path& folder) {
  Task held = TRY(load_task(folder));
  TRY(pin_source(held));
  if (TRY(digest_task(held)).source != TRY(digest_task(tried)).source) {
    return bad_input({.file = folder}, "the pack has a task of this name, with other code",
                     "give the new one another with --id");
  }
  if (held.must_pass) return {};
  std::string marked = "must_pass = true\n";
  const std::string text = TRY(read_text_file(folder / "task.toml"));
  for (const std::string_view line : split(trim(text), '\n')) {
    if (!trim(line).starts_with("must_pass")) marked += std::string(line) + "\n";
  }
  return write_file_atomically(folder / "task.toml", marked);
}

// Work that ran out of time may be right, and work that does not apply cannot be graded.
bool is_wrong_work(const Trial& trial) {
  const auto fails = [](const CheckResult& check) {
    return check.required && check.decided && !check.passed;
  };
  return std::ranges::any_of(trial.checks, fails) ||
         std::ranges::any_of(trial.findings, &Finding::fatal);
}

Result<std::optional<fs::path>> add_wrong_work(const Task& task, const Trial& trial,
                                               const fs::path& records, const fs::path& folder) {
  const std::string patch = read_file(records / "patch.diff").value_or("");
  const std::string answer =
      task.needs_answer() ? read_file(records / "answer.txt").value_or("") : "";
  if (!is_wrong_work(trial) || (task.needs_patch ? patch : answer).empty()) return std::nullopt;
  const std::string stem =
      folder / "wrong" /
      fmt::format("{}-{}", file_name_for(trial.agent), sha256(patch + answer).substr(0, 7));
  TRY(make_folders(folder / "wrong"));
  if (task.needs_answer()) TRY(write_file_atomically(stem + ".answer", answer));
  if (!patch.empty()) TRY(write_file_atomically(stem + ".patch", patch));
  return stem + (patch.empty() ? ".answer" : ".patch");
}

}  // namespace

Result<Promotion> promote_trial(const RunDirectory& run, const TrialSlot& slot,
                                const fs::path& pack, const std::string& id) {
  const Trial trial = TRY(failed_trial(run, slot));
  fs::path stored = copied_task_folder(run.inputs(), trial.task);
  if (trial.variant) stored = stored / "variants" / *trial.variant;
  const Task task = TRY(load_task(real_path(stored)));
  Promotion promotion{.id = id.empty() ? task.id : id};
  TRY(ensure_pack(pack, "Failures that must not come back"));
  promotion.folder = pack / file_name_for(promotion.id);
  // The pack may be the one that the task came from, with its tasks at any depth.
  for (const Task& held :
       with_variants(load_tasks(real_path(pack)).value_or(std::vector<Task>()))) {
    if (held.id != promotion.id) continue;
    if (!held.variant_folder.empty()) {
      return bad_input({.file = held.variant_folder}, "the pack has this as a variant",
                       "give the new task a name with --id");
    }
    promotion.folder = held.folder;
  }
  promotion.is_new = !is_folder(promotion.folder);
  if (promotion.is_new) {
    const TempFolder scratch = TRY(TempFolder::create(pack));
    TRY(write_promoted(task, promotion.id, scratch.path() / "task", scratch.path() / "copy"));
    if (rename((scratch.path() / "task").c_str(), promotion.folder.c_str()) != 0)
      return errno_failure("write", promotion.folder);
  } else {
    TRY(mark_existing(task, promotion.folder));
  }
  promotion.wrong = TRY(add_wrong_work(
      task, trial, run.path() / run.attempt_folder(slot, trial.attempt), promotion.folder));
  return promotion;
}

}  // namespace proctor
