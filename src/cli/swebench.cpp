#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "base/glob.hpp"
#include "base/unicode.hpp"
#include "cli/formats.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "formats/swebench_export.hpp"
#include "formats/swebench_import.hpp"
#include "formats/swebench_predictions.hpp"
#include "report/columns.hpp"
#include "task/pack.hpp"

namespace proctor::cli {
namespace {

struct SwebenchImportOptions {
  std::vector<fs::path> sources;
  fs::path output;
  Strings globs;
  Strings splits;
  bool build = false;
  std::string tasks;
  WorkAccount account;
  MachineChoices machine;
};

struct SwebenchExportOptions {
  fs::path run;
  fs::path output;
  Strings agents;
};

Result<std::vector<SwebenchRow>> chosen_rows(const SwebenchImportOptions& options) {
  std::vector<SwebenchRow> rows;
  for (const fs::path& source : options.sources) {
    std::ranges::move(TRY(read_swebench_rows(source, options.splits)), std::back_inserter(rows));
  }
  for (const std::string& glob : options.globs) {
    if (std::ranges::any_of(rows, [&](const auto& row) { return glob_matches(glob, row.id); }))
      continue;
    return bad_input({}, fmt::format("no instance_id matches \"{}\"", glob),
                     "give an id, or a glob such as 'django__*'");
  }
  std::erase_if(rows, [&](const SwebenchRow& row) {
    return !options.globs.empty() && !any_glob_matches(options.globs, row.id);
  });
  if (rows.empty())
    return bad_input({}, "no instance is in that split", "give another --split, or none");
  return rows;
}

Result<std::vector<GradedPrediction>> grade_rows(const SwebenchImportOptions& options,
                                                 const std::vector<Task>& tasks,
                                                 const std::vector<SwebenchRow>& rows,
                                                 const Session& session) {
  std::vector<fs::path> hidden = private_folders_of(tasks);
  hidden.push_back(real_path(options.output));
  const auto machine = TRY(open_machine(session, std::move(hidden), options.machine));
  Progress progress;
  return grade_predictions(*machine, tasks, rows,
                           {.run = options.output, .account = options.account}, progress);
}

Result<Exit> import_predictions(const SwebenchImportOptions& options,
                                const std::vector<SwebenchRow>& rows, const Session& session) {
  if (options.tasks.empty()) {
    return bad_input({.file = rows[0].place.file},
                     "these are predictions, and there are no tasks to grade them on",
                     "import the instances first, and give that pack as --tasks");
  }
  std::vector<Task> tasks = TRY(select_tasks({options.tasks}, options.globs));
  for (Task& task : tasks) task.environment.prefers_host = options.machine.on_host();
  const std::vector<GradedPrediction> graded = TRY(grade_rows(options, tasks, rows, session));
  TRY(print(session.json ? json_document(predictions_json(graded, tasks.size()))
                         : predictions_text(graded, tasks.size())));
  const auto has_trouble = [&](Error::Kind kind) {
    return std::ranges::any_of(
        graded, [&](const auto& one) { return one.trouble && one.trouble->kind == kind; });
  };
  if (std::ranges::any_of(graded, [](const auto& one) { return one.trial.has_value(); })) {
    say(printable(fmt::format("\nFor each trial: proctor report {}\n",
                              shell_quote(options.output.string()))));
  }
  if (has_trouble(Error::Kind::system)) return Exit::unfinished;
  return has_trouble(Error::Kind::input) ? Exit::bad_input : Exit::done;
}

Result<Exit> import_from_swebench(const SwebenchImportOptions& options, const Session& session) {
  const std::vector<SwebenchRow> rows = TRY(chosen_rows(options));
  if (!options.tasks.empty() || is_prediction(rows[0]))
    return import_predictions(options, rows, session);
  const SwebenchImport request{.name = valid_utf8(real_path(options.sources[0]).stem().string()),
                               .output = options.output,
                               .build = options.build};
  return conclude_import(TRY(import_swebench(rows, request)), session);
}

std::string titled_list(std::string_view title, const Strings& lines) {
  return lines.empty() ? "" : fmt::format("\n{}\n  {}\n", title, join(lines, "\n  "));
}

Result<Exit> export_to_swebench(const SwebenchExportOptions& options, const Session& session) {
  const SwebenchExport account = TRY(export_swebench(options.run, options.agents, options.output));
  Json files = Json::array();
  std::vector<Strings> rows;
  for (const PredictionsFile& file : account.files) {
    files.push_back({{"path", file.path.string()},
                     {"agent", file.agent},
                     {"replicate", file.replicate},
                     {"predictions", file.predictions}});
    rows.push_back({file.path.string(), counted(file.predictions, "prediction")});
  }
  TRY(print(session.json
                ? json_document(
                      {{"files", files}, {"left_out", account.left_out}, {"notes", account.notes}})
                : printable(columns(rows) + titled_list("Left out", account.left_out) +
                            titled_list("Notes", account.notes))));
  return Exit::done;
}

}  // namespace

Action describe_import_swebench(CLI::App& app) {
  auto [options, action] = with_options(import_from_swebench);
  app.add_option("paths", options->sources,
                 "Instances or predictions: JSON, JSON Lines or a task repository")
      ->required();
  app.add_option("-o,--output", options->output, "The new pack; for predictions, the run")
      ->type_name("DIR")
      ->required();
  add_task_globs(app, options->globs);
  add_repeatable(app, "--split", options->splits,
                 "Only this split of a task repository (default: those that it publishes)");
  auto* build = app.add_flag("--build", options->build,
                             "Use a task repository's Dockerfiles, and not its images");
  auto* tasks =
      app.add_option("--tasks", options->tasks, "Grade predictions on this pack")->excludes(build);
  app.add_option("--as", options->account.agent, "The agent's name (default: model_name_or_path)")
      ->type_name("NAME")
      ->needs(tasks);
  app.add_option("--provenance", options->account.provenance,
                 "operator (the default), vendor-submitted or reproduced")
      ->needs(tasks);
  add_machine(app, options->machine);
  return action;
}

Action describe_export_swebench(CLI::App& app) {
  auto [options, action] = with_options(export_to_swebench);
  app.add_option("run", options->run, "A run directory")->required();
  add_new_folder(app, options->output);
  add_repeatable(app, "-a,--agent", options->agents, "Only this agent's trials");
  return action;
}

}  // namespace proctor::cli
