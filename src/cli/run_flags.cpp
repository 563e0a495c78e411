#include <CLI/CLI.hpp>

#include "cli/verb_flags.hpp"

namespace proctor::cli {
namespace {

void add_executor(CLI::App& app, ExecutorChoices& choices) {
  app.add_option(
         "--executor", choices.name,
         "slurm runs the trials as a job array, with -n jobs at once or else 32 (default: local)")
      ->check(CLI::IsMember({"local", "slurm"}));
  app.add_option("--sbatch", choices.sbatch_flags,
                 "A flag for sbatch, as in --sbatch=--partition=cpu; may be repeated")
      ->type_name("FLAG")
      ->allow_extra_args(false)
      ->check([](const std::string& text) {
        return text.starts_with('-') ? ""
                                     : "give one flag with its value, as in --sbatch=--time=90";
      });
  app.add_option("--jobs", choices.most_jobs,
                 "The most jobs in the array, which share the trials (default: 1000)")
      ->check(CLI::Range(1, 1'000'000).description(""));
}

void add_account(CLI::App& app, fs::path& run, WorkAccount& account) {
  auto* into =
      app.add_option("--into", run, "Add the trial to this run of outside work")
          ->type_name("DIR")
          ->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
  into->needs(app.add_option("--as", account.agent, "The agent's name in that run")
                  ->type_name("NAME")
                  ->needs(into));
  for (CLI::Option* option :
       {app.add_option("--agent-version", account.version, "The agent's version"),
        app.add_option("-m,--model", account.model, "The model that it used"),
        app.add_option("--time", account.time, "How long it worked, as in 12m30s")
            ->type_name("TIME"),
        add_dollars(app, "--cost", account.usd, "What the work cost, or its share of a fee"),
        app.add_option("--cost-basis", account.cost_basis,
                       "metered, reported, subscription, bundled, unverified or unavailable"),
        app.add_option(
               "--intervention", account.interventions,
               "Help that a person gave, as KIND[:TEXT] or edit=TIME[:TEXT]; may be repeated")
            ->allow_extra_args(false),
        app.add_option("--provenance", account.provenance,
                       "operator (the default), vendor-submitted or reproduced")}) {
    option->needs(into);
  }
}

}  // namespace

Action describe_run(CLI::App& app) {
  auto [options, action] = with_options(run);
  RunRequest& request = options->request;
  app.add_option("tasks", request.tasks, tasks_help)->required();
  app.add_option("-a,--agent", request.agents,
                 "NAME[@VERSION][:MODEL], or a TOML file (default: the controls)");
  app.add_option("-k,--replicates", request.replicates,
                 "Trials of each agent on each task (default: 3, and 1 for controls)")
      ->check(CLI::Range(1, 10'000).description(""));
  add_machine(app, options->machine);
  app.add_option("-o,--output", options->output, "The run directory (default: a new one in runs/)")
      ->type_name("DIR");
  add_task_globs(app, request.task_globs);
  app.add_option("-m,--model", request.choices.model,
                 "The model, for each agent that names none with ':'");
  app.add_option("--upstream", request.choices.upstream, "The provider's address, for each agent")
      ->type_name("URL");
  add_judge(app, request.judge);
  add_prices(app, request.prices);
  add_dollars(app, "--max-cost", request.max_cost, "Stop once agents and judges have spent this");
  app.add_option("--sample", request.sample,
                 "Only this many tasks, drawn from each category by its share")
      ->check(CLI::Range(1, INT32_MAX).description(""));
  app.add_option("--seed", request.seed, "Which sample is drawn (default: 0)")
      ->check(CLI::Range(std::int64_t{0}, (std::int64_t{1} << 53) - 1).description(""));
  app.add_option("--shard", request.shard,
                 "Only the Ith of N parts of the plan; `report` merges the parts")
      ->type_name("I/N");
  app.add_option("--reuse", options->reuse,
                 "An earlier run, whose trials of unchanged agents and tasks are taken over; may "
                 "be repeated")
      ->type_name("DIR")
      ->allow_extra_args(false);
  add_allowed_variables(app, request.allowed_variables);
  add_executor(app, options->executor);
  app.add_flag("--dry-run", options->dry_run, "Show the trials and the worst-case spend, and stop")
      ->excludes(app.add_flag("--plan-only", options->plan_only,
                              "Lock the plan, and leave it to `resume`"));
  return action;
}

Action describe_resume(CLI::App& app) {
  auto [options, action] = with_options(resume);
  app.add_option("run", options->run, "A run directory")->required();
  add_dollars(app, "--max-cost", options->max_cost, "A new cap on all that the run spends");
  add_slots(app, options->machine);
  add_sandbox(app, options->machine);
  add_executor(app, options->executor);
  app.add_option("--as-job-of", options->job_of)->group("");
  return action;
}

Action describe_attend(CLI::App& app) {
  auto [options, action] = with_options(attend);
  app.add_option("task", options->task, task_help)->required();
  app.add_option("-a,--agent", options->agent, "NAME[@VERSION][:MODEL], or a TOML file")
      ->required();
  app.add_option("--actions", options->actions, "A file of actions, to play in a person's place")
      ->type_name("FILE");
  app.add_option("-o,--output", options->output, "The run directory (default: a new one in runs/)")
      ->type_name("DIR");
  app.add_option("-m,--model", options->choices.model, "The agent's model");
  app.add_option("--upstream", options->choices.upstream, "The provider's address")
      ->type_name("URL");
  add_prices(app, options->prices);
  add_judge(app, options->judge);
  add_machine(app, options->machine);
  return action;
}

Action describe_grade(CLI::App& app) {
  auto [options, action] = with_options(grade);
  OutsideWork& work = options->work;
  app.add_option("task", options->task, task_help)->required();
  auto* patch =
      app.add_option("--patch", work.patch, "A patch, as `git diff` writes it")->type_name("FILE");
  auto* folder =
      app.add_option("--dir", work.folder, "A changed copy of the workspace")->type_name("DIR");
  auto* repository =
      app.add_option("--repo", work.repository, "A git repository")->type_name("DIR");
  work.revision = "HEAD";
  app.add_option("--ref", work.revision, "The commit of --repo (default: HEAD)")->needs(repository);
  app.add_option("--answer", work.answer, "A file that holds the final answer")->type_name("FILE");
  add_judge(app, work.judge);
  add_account(app, work.run, work.account);
  app.add_option("--trajectory", work.trajectory, "What the agent said and did, in ATIF")
      ->type_name("FILE")
      ->needs("--into");
  add_machine(app, options->machine);
  patch->excludes(folder, repository);
  folder->excludes(repository);
  return action;
}

Action describe_regrade(CLI::App& app) {
  auto [options, action] = with_options(regrade);
  app.add_option("run", options->run, "A run directory")->required();
  app.add_option("-o,--output", options->output, "The new run directory")
      ->type_name("DIR")
      ->required();
  app.add_option("--tasks", options->tasks,
                 "Where the tasks are now (default: where they came from)");
  app.add_flag("--stored", options->stored, "Use the run's own copies of the tasks");
  add_judge(app, options->judge);
  add_machine(app, options->machine);
  return action;
}

}  // namespace proctor::cli
