#include "run/handover.hpp"

#include "record/run_directory.hpp"
#include "task/harbor_task.hpp"
#include "task/prompt.hpp"

namespace proctor {
namespace {

Handover handover_in(const fs::path& folder) {
  return {.repository = folder / "repo", .prompt = folder / "prompt.md"};
}

Result<> write_handover(const ReadyTask& ready, const Handover& handover) {
  TRY(make_folders(handover.repository));
  TRY(copy_folder(ready.workspace.baseline.tree, handover.repository, FileTimes::keep));
  return write_file(handover.prompt,
                    prompt_for_agent(ready.task, ready.test_paths, Venue::elsewhere));
}

}  // namespace

Result<Handover> hand_over(const Machine& machine, Task task, const fs::path& folder,
                           Observer& observer) {
  TRY(expect_workspace(task));
  TRY(RunDirectory::expect_free(folder));
  for (const fs::path& own : {task.folder, task.source.folder}) {
    if (own.empty() || !is_within(real_path(folder), own)) continue;
    return bad_input({.file = folder}, "this folder lies in the task, which must stay unseen",
                     "choose a folder elsewhere with -o");
  }
  TRY(vet_task(task, machine.cache().scratch()));
  const Activity activity(observer, task.id, "preparing");
  const ReadyTask ready = TRY(prepare_task(machine, task));
  Handover handover = handover_in(folder);
  handover.commit = ready.workspace.baseline.commit;
  const Result<> written = write_handover(ready, handover);
  if (written) return handover;
  std::ignore = remove_path(handover.repository);
  std::ignore = remove_path(handover.prompt);
  return Failure(written.error());
}

std::optional<fs::path> repository_in_handover(const fs::path& folder) {
  const Handover handover = handover_in(folder);
  const bool is_one = is_file(handover.prompt) && is_folder(handover.repository / ".git") &&
                      !is_folder(folder / ".git");
  return is_one ? std::optional(handover.repository) : std::nullopt;
}

}  // namespace proctor
