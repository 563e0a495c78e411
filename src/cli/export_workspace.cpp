#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "base/unicode.hpp"
#include "cli/formats.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "report/columns.hpp"
#include "run/handover.hpp"
#include "task/pack.hpp"

namespace proctor::cli {
namespace {

struct WorkspaceExport {
  std::string source;
  fs::path output;
  MachineChoices machine;
};

Result<Handover> hand_over_with_progress(const Machine& machine, const Task& task,
                                         const fs::path& folder) {
  Progress progress;
  return hand_over(machine, task, folder, progress);
}

Result<Exit> export_workspace(const WorkspaceExport& options, const Session& session) {
  Task task = TRY(load_one_task(options.source));
  task.environment.prefers_host = options.machine.on_host();
  const auto machine = TRY(open_machine(session, private_folders_of({task}), options.machine));
  const Handover handover = TRY(hand_over_with_progress(*machine, task, options.output));
  const std::string repository = handover.repository.string();
  TRY(print(session.json ? json_document({{"task", task.id},
                                          {"repo", repository},
                                          {"commit", handover.commit},
                                          {"prompt", handover.prompt.string()}})
                         : columns({{"Repository", repository},
                                    {"Commit", handover.commit},
                                    {"Prompt", handover.prompt.string()}})));
  say(printable(fmt::format(
      "\nOnce the work is committed: proctor grade {} --repo {} {}--into RUN --as NAME\n",
      shell_quote(options.source), shell_quote(repository),
      task.needs_answer() ? "--answer FILE " : "")));
  return Exit::done;
}

}  // namespace

Action describe_export_workspace(CLI::App& app) {
  auto [options, action] = with_options(export_workspace);
  app.add_option("task", options->source, task_help)->required();
  add_new_folder(app, options->output);
  add_machine(app, options->machine);
  return action;
}

}  // namespace proctor::cli
