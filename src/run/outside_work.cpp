#include "run/outside_work.hpp"

#include "grade/grade.hpp"
#include "record/trajectory.hpp"
#include "run/handover.hpp"
#include "run/outside_run.hpp"
#include "run/planning.hpp"
#include "run/trial.hpp"
#include "tree/apply.hpp"
#include "tree/capture.hpp"
#include "tree/export.hpp"

namespace proctor {
namespace {

struct Delivery {
  // A patch's text, or else a folder of files to compare with the baseline.
  std::variant<std::string, fs::path> changes;
  std::optional<std::string> commit;
  std::optional<std::string> answer;
};

Result<Delivery> take_changes(const Machine& machine, const OutsideWork& work,
                              const fs::path& scratch) {
  if (work.patch_text) return Delivery{.changes = *work.patch_text};
  if (!work.patch.empty()) {
    std::string patch = TRY(read_patch_file(work.patch, scratch));
    return Delivery{.changes = std::move(patch)};
  }
  const fs::path given = work.folder.empty() ? work.repository : work.folder;
  if (given.empty()) return Delivery();
  if (!is_folder(given)) {
    return bad_input({.file = given}, "there is no such folder",
                     "give the folder that holds the work");
  }
  if (const std::optional<fs::path> inner = repository_in_handover(given)) {
    return bad_input({.file = given}, "this is all that `export workspace` wrote",
                     "give the repository in it: " + inner->string());
  }
  if (!work.folder.empty() && !work.run.empty() &&
      is_within(real_path(work.run), real_path(given))) {
    return bad_input({.file = work.run}, "this run would lie in the work, and be graded with it",
                     "give --into a folder outside --dir");
  }
  if (!work.folder.empty()) return Delivery{.changes = real_path(given)};
  Revision revision{.repository = real_path(given), .name = work.revision};
  revision.name = TRY(resolve_commit(revision));
  TRY(export_commit(revision, scratch / "tree", scratch, machine.cancellation()));
  return Delivery{.changes = scratch / "tree", .commit = revision.name};
}

Result<Capture> capture_delivery(const ReadyTask& ready, const Delivery& delivery,
                                 const fs::path& scratch) {
  if (const auto* patch = std::get_if<std::string>(&delivery.changes))
    return Capture{.patch = *patch};
  return capture_patch(ready.workspace.baseline, std::get<fs::path>(delivery.changes),
                       Origin::outside, scratch);
}

// Files go to `records`, unless that is empty.
Result<> grade_delivery(const Machine& machine, const Task& task, Panel panel,
                        const Delivery& delivery, const fs::path& scratch, const fs::path& records,
                        Observer& observer, Trial& trial) {
  const Activity activity(observer, task.id, "preparing");
  ReadyTask ready = TRY(make_ready(machine, task));
  ready.panel = std::make_shared<const Panel>(std::move(panel));
  warn_about(ready, observer);
  activity.enter("grading");
  Capture capture = TRY(capture_delivery(ready, delivery, scratch));
  if (!records.empty()) {
    if (!capture.over_limit) TRY(write_file(records / "patch.diff", capture.patch));
    if (delivery.answer) TRY(write_file(records / "answer.txt", *delivery.answer));
  }
  return grade_capture(machine, ready, std::move(capture), delivery.answer, records, trial);
}

}  // namespace

Result<Trial> grade_outside_work(const Machine& machine, Task task, const OutsideWork& work,
                                 Observer& observer) {
  OutsideTrial graded{.entries = {.tasks = {std::move(task)}}};
  auto& [entries, plan, trial] = graded;
  entries.judges = TRY(judges_for(entries.tasks, work.judge));
  Panel panel = TRY(open_panel(entries.judges));
  const TempFolder scratch = TRY(machine.temp_folder());
  Delivery delivery = TRY(take_changes(machine, work, scratch.path()));
  if (!work.answer.empty()) delivery.answer = TRY(read_text_file(work.answer));
  plan = TRY(make_plan(machine, entries, std::nullopt));
  trial = begin_trial(plan.tasks[0]);
  trial.agent = "outside";
  trial.commit = delivery.commit;

  const bool is_to_store = !work.run.empty();
  fs::path records;
  if (is_to_store) {
    TRY(note_account(work.account, entries.tasks[0].limits.timeout, trial));
    TRY(expect_run_to_take(work.run, graded));
    records = scratch.path() / "records";
    TRY(make_folders(records));
    if (!work.trajectory.empty()) TRY(write_file(records / trajectory_file, work.trajectory_text));
    if (work.given_trajectory_text)
      TRY(write_file(records / given_trajectory_file, *work.given_trajectory_text));
  }
  const Result<> ended = grade_delivery(machine, entries.tasks[0], std::move(panel), delivery,
                                        scratch.path(), records, observer, trial);
  // Work that could not be graded at all has no place in a run.
  if (!ended && (is_to_store || ended.error().kind == Error::Kind::input))
    return Failure(ended.error());
  TRY(void_on_error(ended, trial));
  if (!is_to_store) return std::move(trial);
  return add_to_outside_run(work.run, std::move(graded), records, observer);
}

}  // namespace proctor
