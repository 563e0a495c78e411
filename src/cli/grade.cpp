#include <fmt/format.h>

#include "atif/atif.hpp"
#include "base/unicode.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/verbs.hpp"
#include "report/verdict_text.hpp"
#include "task/harbor_task.hpp"
#include "task/pack.hpp"

namespace proctor::cli {
namespace {

Result<> read_trajectory(OutsideWork& work) {
  atif::Conversion conversion = TRY(atif::read_as(atif::Form::v1, work.trajectory));
  for (const std::string& note : conversion.notes)
    say(printable(fmt::format("warning: {}: {}\n", work.trajectory.string(), note)));
  work.trajectory_text = std::move(conversion.text);
  work.given_trajectory_text = std::move(conversion.original);
  return {};
}

Result<Trial> grade_with_progress(const Machine& machine, const Task& task,
                                  const OutsideWork& work) {
  Progress progress;
  return grade_outside_work(machine, task, work, progress);
}

}  // namespace

Result<Exit> grade(const GradeOptions& options, const Session& session) {
  OutsideWork work = options.work;
  if (!work.trajectory.empty()) TRY(read_trajectory(work));
  if (work.patch.empty() && work.folder.empty() && work.repository.empty() && work.answer.empty()) {
    return bad_input({}, "there is no work to grade",
                     "give --patch FILE, --dir DIR, --repo DIR with --ref REF, or --answer FILE");
  }
  Task task = TRY(load_one_task(options.task));
  TRY(expect_workspace(task));
  task.environment.prefers_host = options.machine.on_host();
  std::vector<fs::path> hidden = private_folders_of({task});
  if (!work.run.empty()) hidden.push_back(real_path(work.run));
  const auto machine = TRY(open_machine(session, std::move(hidden), options.machine));
  const Trial trial = TRY(grade_with_progress(*machine, task, work));
  TRY(print(session.json ? json_document(trial) : verdict_text(trial)));
  if (!work.run.empty()) {
    say(printable(fmt::format("\nAdded to {} as replicate {} of {}\n", work.run.string(),
                              trial.replicate, trial.agent)));
  }
  if (!trial.counts()) return Exit::unfinished;
  return trial.outcome() == Outcome::pass ? Exit::done : Exit::said_no;
}

}  // namespace proctor::cli
