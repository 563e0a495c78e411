#include <CLI/CLI.hpp>

#include "cli/verb_flags.hpp"

namespace proctor::cli {
namespace {

void add_things_to_build(CLI::App& app, EnvOptions& options) {
  app.add_option("tasks", options.tasks, std::string(tasks_help) + "; or a run directory")
      ->required();
  add_task_globs(app, options.task_globs);
  app.add_option("-a,--agent", options.agents, "Agents whose clients are wanted too");
  add_machine(app, options.machine);
}

Action describe_env_build(CLI::App& app) {
  auto [options, action] = with_options(env_build);
  add_things_to_build(app, *options);
  app.add_flag("--update", options->update,
               "Move to the newest packages, or the image as it is now");
  return action;
}

Action describe_env_list(CLI::App& /*app*/) { return env_list; }

Action describe_env_export(CLI::App& app) {
  auto [options, action] = with_options(env_export);
  add_things_to_build(app, *options);
  app.add_option("-o,--output", options->file, "The new file")->type_name("FILE")->required();
  return action;
}

Action describe_env_import(CLI::App& app) {
  auto [options, action] = with_options(env_import);
  app.add_option("file", options->file, "What `env export` wrote")->required();
  add_sandbox(app, options->machine);
  return action;
}

Action describe_env_prune(CLI::App& app) {
  auto [options, action] = with_options(env_prune);
  app.add_option("--days", options->days, "Keep what was used in this many days (default: 30)")
      ->check(CLI::Range(0, 100'000).description(""));
  app.add_flag("--all", options->all, "Keep nothing");
  return action;
}

}  // namespace

Action describe_list(CLI::App& app) {
  auto [options, action] = with_options(list);
  CLI::Option* tasks = app.add_option("tasks", options->tasks, tasks_help);
  app.add_flag("--manifest", options->manifest, "Print a pack's manifest, as Markdown")
      ->needs(tasks);
  return action;
}

Action describe_env(CLI::App& app) {
  const std::vector<Verb> words{
      {.name = "build",
       .summary = "Build systems, run set-ups, and write debian.lock",
       .describe = describe_env_build},
      {.name = "list", .summary = "Show what the cache holds", .describe = describe_env_list},
      {.name = "export",
       .summary = "Write all that is needed to run with no network",
       .describe = describe_env_export},
      {.name = "import",
       .summary = "Check an export, and put it in the cache",
       .describe = describe_env_import},
      {.name = "prune",
       .summary = "Remove what has not been used lately",
       .describe = describe_env_prune},
  };
  return add_words(app, words);
}

Action describe_doctor(CLI::App& app) {
  auto [choices, action] = with_options(doctor);
  add_sandbox(app, *choices);
  return action;
}

Action describe_scripted_model(CLI::App& app) {
  auto [options, action] = with_options(scripted_model);
  app.add_option("script", options->script, "A TOML file of replies")->required();
  app.add_option("--port", options->port, "The port on loopback (default: any free one)")
      ->check(CLI::Range(0, 65535).description(""));
  return action;
}

}  // namespace proctor::cli
