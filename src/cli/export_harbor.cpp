#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "base/unicode.hpp"
#include "cli/formats.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "formats/harbor_job.hpp"
#include "formats/harbor_task_export.hpp"
#include "formats/remarks.hpp"
#include "task/pack.hpp"
#include "terms/run_marker.hpp"

namespace proctor::cli {
namespace {

using harbor_export::ExportedTask;

struct HarborExport {
  std::string source;
  fs::path output;
  Strings task_globs;
  harbor_export::Choices choices;
  MachineChoices machine;
};

Result<Exit> export_run_to_harbor(const HarborExport& options, const Session& session) {
  const harbor_export::Choices& choices = options.choices;
  if (!options.task_globs.empty() || !choices.image.empty() || !choices.leave_out.empty() ||
      choices.open_network) {
    return bad_input(
        {}, "--task, --image, --leave-out and --open-network are for tasks, and this is a run",
        "leave them out");
  }
  const ExportedJob job =
      TRY(export_harbor_job(TRY(RunDirectory::open(options.source)), options.output));
  std::string text =
      fmt::format("Wrote {} into {}, {} with a trajectory\n", counted(job.trials, "trial"),
                  job.folder.string(), job.trajectories);
  for (const std::string& note : job.notes) text += fmt::format("  {}\n", note);
  TRY(print(session.json ? json_document({{"job", job.folder.string()},
                                          {"trials", job.trials},
                                          {"trajectories", job.trajectories},
                                          {"notes", job.notes}})
                         : printable(text)));
  return Exit::done;
}

Result<std::vector<ExportedTask>> export_with_progress(const Machine& machine,
                                                       const std::vector<Task>& tasks,
                                                       const HarborExport& options) {
  Progress progress;
  return harbor_export::export_tasks(machine, tasks, options.choices, options.output, progress);
}

Result<Exit> export_tasks_to_harbor(const HarborExport& options, const Session& session) {
  std::vector<Task> tasks = with_variants(TRY(select_tasks({options.source}, options.task_globs)));
  for (Task& task : tasks) task.environment.prefers_host = options.machine.on_host();
  const auto machine = TRY(open_machine(session, private_folders_of(tasks), options.machine));
  Json list = Json::array();
  TaskRemarks laxer;
  TaskRemarks notes;
  std::string refusals;
  std::size_t written = 0;
  for (const ExportedTask& task : TRY(export_with_progress(*machine, tasks, options))) {
    list.push_back({{"task", task.id},
                    {"exported", !task.refusal},
                    {"refusal", task.refusal},
                    {"laxer", task.laxer},
                    {"notes", task.notes}});
    laxer.emplace_back(task.id, task.laxer);
    notes.emplace_back(task.id, task.notes);
    if (task.refusal)
      refusals += fmt::format("  {}: {}\n", task.id, replace_all(*task.refusal, "\n", "\n  "));
    if (!task.refusal) ++written;
  }
  const std::string text =
      fmt::format("Exported {} of {}{}\n{}{}{}{}", written, counted(tasks.size(), "task"),
                  written == 0 ? "" : " into " + options.output.string(),
                  remarks_section("Graded less strictly than by proctor", laxer),
                  remarks_section("Changed or left out", notes),
                  refusals.empty() ? "" : "\nRefused\n", refusals);
  TRY(print(session.json
                ? json_document({{"folder", written == 0 ? Json() : Json(options.output.string())},
                                 {"exported", written},
                                 {"refused", tasks.size() - written},
                                 {"tasks", list}})
                : printable(text)));
  return written == 0 ? Exit::bad_input : Exit::done;
}

Result<Exit> export_harbor(const HarborExport& options, const Session& session) {
  return is_run_directory(options.source) ? export_run_to_harbor(options, session)
                                          : export_tasks_to_harbor(options, session);
}

}  // namespace

Action describe_export_harbor(CLI::App& app) {
  auto [options, action] = with_options(export_harbor);
  app.add_option("source", options->source,
                 "A run directory; or a task, a folder of tasks or a shipped pack")
      ->required();
  add_new_folder(app, options->output);
  add_task_globs(app, options->task_globs);
  app.add_option("--image", options->choices.image,
                 "Build the tasks on this image, in place of their own systems");
  add_repeatable(app, "--leave-out", options->choices.leave_out,
                 "Export tasks without the required checks whose name matches this glob")
      ->type_name("GLOB");
  app.add_flag("--open-network", options->choices.open_network,
               "Write no network policy, for a Harbor back end that cannot enforce one");
  add_machine(app, options->machine);
  return action;
}

}  // namespace proctor::cli
