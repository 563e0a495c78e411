#include <CLI/CLI.hpp>

#include "cli/authoring.hpp"
#include "cli/verb_flags.hpp"

namespace proctor::cli {

Action describe_validate(CLI::App& app) {
  auto [options, action] = with_options(validate);
  app.add_option("tasks", options->tasks,
                 std::string(tasks_help) + "; or ATIF trajectories, as .json or .jsonl")
      ->required();
  add_task_globs(app, options->task_globs);
  add_allowed_variables(app, options->allowed_variables);
  app.add_option("--repeat", options->repeats, "Gradings of the reference solution (default: 12)")
      ->check(CLI::Range(1, 1000).description(""));
  add_machine(app, options->machine);
  return action;
}

Action describe_init(CLI::App& app) {
  auto [options, action] = with_options(init);
  app.add_option("task", options->task, "A new folder; with --mutants, a task's")->required();
  app.add_option("--kind", options->kind,
                 "fix, feature, refactor, tests or question (default: a pack with one of each)")
      ->excludes(app.add_option("--mutants", options->mutants,
                                "Files of its workspace to propose mutants of")
                     ->type_name("FILE"));
  app.add_option("--limit", options->limit, "New mutants to write, at most (default: 20)")
      ->check(CLI::Range(1, 10'000).description(""));
  add_machine(app, options->machine);
  return action;
}

Action describe_promote(CLI::App& app) {
  auto [options, action] = with_options(promote);
  app.add_option("run", options->run, "A run directory")->required();
  app.add_option("task", options->task, "The trial's task id, if several failed");
  app.add_option("-a,--agent", options->agent, "Its agent, if several failed");
  app.add_option("-r,--replicate", options->replicate,
                 "Its replicate (default: the first that failed)");
  app.add_option("-o,--output", options->pack, "The pack to add the task to")
      ->type_name("DIR")
      ->required();
  app.add_option("--id", options->id, "The task's id there (default: its own)");
  add_machine(app, options->machine);
  return action;
}

}  // namespace proctor::cli
