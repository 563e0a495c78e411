#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "analysis/summary.hpp"
#include "base/installation.hpp"
#include "base/unicode.hpp"
#include "cli/authoring.hpp"
#include "cli/formats.hpp"
#include "cli/mine_flags.hpp"
#include "cli/output.hpp"
#include "cli/release.hpp"
#include "cli/run_flags.hpp"
#include "cli/usage.hpp"
#include "cli/view.hpp"
#include "report/results.hpp"

namespace proctor::cli {
namespace {

void add_account(CLI::App& app, fs::path& run, WorkAccount& account) {
  auto* into =
      app.add_option("--into", run, "Add the trial to this run of outside work")
          ->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
  into->needs(app.add_option("--as", account.agent, "The agent's name in that run")->needs(into));
  for (CLI::Option* option :
       {app.add_option("--agent-version", account.version, "The agent's version"),
        app.add_option("-m,--model", account.model, "The model that it used"),
        app.add_option("--time", account.time, "How long it worked, as in 12m30s"),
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

Action describe_attend(CLI::App& app) {
  auto [options, action] = with_options(attend);
  app.add_option("task", options->task, "A task folder, or PACK/FOLDER for a shipped one")
      ->required();
  app.add_option("-a,--agent", options->agent, "NAME[@VERSION][:MODEL], or a TOML file")
      ->required();
  app.add_option("--actions", options->actions, "A file of actions, to play in a person's place");
  app.add_option("-o,--output", options->output, "The run directory (default: a new one in runs/)");
  app.add_option("-m,--model", options->choices.model, "The agent's model");
  app.add_option("--upstream", options->choices.upstream, "The provider's address");
  add_prices(app, options->prices);
  add_judge(app, options->judge);
  add_machine(app, options->machine);
  return action;
}

Action describe_grade(CLI::App& app) {
  auto [options, action] = with_options(grade);
  OutsideWork& work = options->work;
  app.add_option("task", options->task, "A task folder, or PACK/FOLDER for a shipped one")
      ->required();
  auto* patch = app.add_option("--patch", work.patch, "A patch, as `git diff` writes it");
  auto* folder = app.add_option("--dir", work.folder, "A changed copy of the workspace");
  auto* repository = app.add_option("--repo", work.repository, "A git repository");
  work.revision = "HEAD";
  app.add_option("--ref", work.revision, "The commit of --repo (default: HEAD)")->needs(repository);
  app.add_option("--answer", work.answer, "A file that holds the final answer");
  add_judge(app, work.judge);
  add_account(app, work.run, work.account);
  app.add_option("--trajectory", work.trajectory, "What the agent said and did, in ATIF")
      ->needs("--into");
  add_machine(app, options->machine);
  patch->excludes(folder, repository);
  folder->excludes(repository);
  return action;
}

Action describe_regrade(CLI::App& app) {
  auto [options, action] = with_options(regrade);
  app.add_option("run", options->run, "A run directory")->required();
  app.add_option("-o,--output", options->output, "The new run directory")->required();
  app.add_option("--tasks", options->tasks,
                 "Where the tasks are now (default: where they came from)");
  app.add_flag("--stored", options->stored, "Use the run's own copies of the tasks");
  add_judge(app, options->judge);
  add_machine(app, options->machine);
  return action;
}

Action describe_validate(CLI::App& app) {
  auto [options, action] = with_options(validate);
  app.add_option("tasks", options->tasks, tasks_help)->required();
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
                                "Files of its workspace to propose mutants of"));
  app.add_option("--limit", options->limit, "New mutants to write, at most (default: 20)")
      ->check(CLI::Range(1, 10'000).description(""));
  add_machine(app, options->machine);
  return action;
}

Action describe_mine(CLI::App& app) {
  auto [options, action] = with_options(mine);
  add_mine_flags(app, options->request);
  add_slots(app, options->machine);
  add_sandbox(app, options->machine);
  return action;
}

Action describe_promote(CLI::App& app) {
  auto [options, action] = with_options(promote);
  app.add_option("run", options->run, "A run directory")->required();
  app.add_option("task", options->task, "The trial's task id, if several failed");
  app.add_option("-a,--agent", options->agent, "Its agent, if several failed");
  app.add_option("-r,--replicate", options->replicate,
                 "Its replicate (default: the first that failed)");
  app.add_option("-o,--output", options->pack, "The pack to add the task to")->required();
  app.add_option("--id", options->id, "The task's id there (default: its own)");
  add_machine(app, options->machine);
  return action;
}

void add_things_to_build(CLI::App& app, EnvOptions& options) {
  app.add_option("tasks", options.tasks, std::string(tasks_help) + "; or a run directory")
      ->required();
  add_task_globs(app, options.task_globs);
  app.add_option("-a,--agent", options.agents, "Agents whose clients are wanted too");
  add_machine(app, options.machine);
}

Action describe_env(CLI::App& app) {
  const auto options = std::make_shared<EnvOptions>();
  std::map<const CLI::App*, decltype(&env_list)> actions;
  const auto add = [&](const char* name, const char* summary, decltype(&env_list) action) {
    // Falling through lets --json come last.
    CLI::App* verb = app.add_subcommand(name, summary)->fallthrough();
    actions[verb] = action;
    return verb;
  };
  app.require_subcommand(1);

  CLI::App* build = add("build", "Build systems, run set-ups, and write debian.lock", env_build);
  add_things_to_build(*build, *options);
  build->add_flag("--update", options->update,
                  "Move to the newest packages, or the image as it is now");
  add("list", "Show what the cache holds", env_list);
  CLI::App* packing = add("export", "Write all that is needed to run with no network", env_export);
  add_things_to_build(*packing, *options);
  packing->add_option("-o,--output", options->file, "The new file")->required();
  CLI::App* unpacking = add("import", "Check an export, and put it in the cache", env_import);
  unpacking->add_option("file", options->file, "What `env export` wrote")->required();
  add_sandbox(*unpacking, options->machine);
  CLI::App* prune = add("prune", "Remove what has not been used lately", env_prune);
  prune->add_option("--days", options->days, "Keep what was used in this many days (default: 30)")
      ->check(CLI::Range(0, 100'000).description(""));
  prune->add_flag("--all", options->all, "Keep nothing");
  return [&app, options, actions](const Session& session) {
    return actions.at(app.get_subcommands().at(0))(*options, session);
  };
}

void add_about(CLI::App& app, fs::path& file) {
  app.add_option("--about", file, "A TOML file with your own headline and text for the page");
}

Action describe_view(CLI::App& app) {
  auto [options, action] = with_options(view);
  app.add_option("runs", options->request.sources, "Run directories or releases")->required();
  app.add_option("--port", options->port, "On loopback (default: 7420, or else any that is free)")
      ->check(CLI::Range(0, 65535).description(""));
  app.add_option("--scorecard", options->request.scorecard, "Show it beside the packs' own");
  add_about(app, options->request.about);
  return action;
}

Action describe_report(CLI::App& app) {
  auto [options, action] = with_options(report);
  Strings formats = result_formats();
  formats.emplace_back("html");
  app.add_option("runs", options->runs, "Run directories, which are merged")->required();
  auto* format =
      app.add_option("--format", options->format,
                     "jsonl, csv and junit list every trial; html is one page that opens offline")
          ->check(CLI::IsMember(formats));
  app.add_option("--site", options->site,
                 "Write a static site, with a page for each run or release")
      ->type_name("DIR")
      ->excludes(format)
      ->check([](const std::string& text) { return text.empty() ? "it is empty" : ""; });
  add_about(app, options->about);
  app.add_option("--by", options->by, "What to group the tasks by (default: category)")
      ->check(CLI::IsMember(grouping_fields()));
  app.add_flag("--full", options->full, "Add the other metrics, and why agents fail");
  app.add_option("--scorecard", options->scorecard,
                 "Add points, composite, composite-counted, resolve, a pack's own, or a file");
  return action;
}

Action describe_compare(CLI::App& app) {
  auto [options, action] = with_options(compare);
  app.add_option("run", options->first, "The baseline's run directory")->required();
  app.add_option("run2", options->second, "The run to set against it")->required();
  app.add_option("--format", options->format, "How to print them (default: table)")
      ->check(CLI::IsMember({"table", "md", "json"}));
  app.add_option("--before", options->before, "The agent of the first run (default: by name)");
  app.add_option("--after", options->after, "The agent of the second run");
  app.add_flag("--gate", options->gate,
               "Exit with 1 on a regression, a lost must-pass task or a missing trial");
  app.add_option("--must-pass", options->must_pass, "A glob of more tasks that must pass")
      ->allow_extra_args(false);
  app.add_option("--alpha", options->alpha, "The gate's chance of a false alarm (default: 0.05)");
  app.add_flag("--allow-changed-tasks", options->allow_changed_tasks,
               "Let the gate pass though tasks differ between the runs");
  return action;
}

Action describe_strike(CLI::App& app) {
  auto [options, action] = with_options(strike);
  app.add_option("run", options->run, "A run directory")->required();
  app.add_option("task", options->task, "The trial's task id")->required();
  app.add_option("-a,--agent", options->agent, "Its agent, if the run has several");
  app.add_option("-r,--replicate", options->replicate, "Its replicate (default: 1)");
  app.add_option("--reason", options->reason, "Why it should not count")->required();
  return action;
}

Action describe_review(CLI::App& app) {
  auto [options, action] = with_options(review);
  app.add_option("run", options->run, "A run directory")->required();
  app.add_option("task", options->task, "The trial's task id")->required();
  app.add_option("-a,--agent", options->agent, "Its agent, if the run has several");
  app.add_option("-r,--replicate", options->replicate, "Its replicate (default: 1)");
  add_repeatable(app, "--defect", options->defects, "Something that the work breaks");
  add_repeatable(app, "--score", options->scores, "TERM=VALUE, from 0 to 1, for a scorecard");
  app.add_option("--reviewer", options->reviewer, "Who reviewed it (default: the operator)");
  return action;
}

Action describe_release(CLI::App& app) {
  auto [options, action] = with_options(release);
  ReleaseRequest& request = options->request;
  app.add_option("runs", request.runs, "Run directories, which are merged")->required();
  app.add_option("-o,--output", request.output, "The new folder")->required();
  app.add_option("--sign,--key", request.key, "A private Ed25519 key, in PEM");
  add_repeatable(app, "--withhold", request.withhold,
                 "A glob of tasks to leave out; or hidden[:GLOB], for only their checks");
  app.add_flag("--with-env", options->with_environments, "Add the tasks' pinned environments");
  add_repeatable(app, "--scorecard", request.scorecards, "A scorecard to add the tables of");
  add_repeatable(app, "--not-secret", request.not_secret,
                 "A glob of the bundle's paths that only look as if they held a secret");
  app.add_option("--vendor", request.vendors, "One of the runs, to label as vendor-submitted")
      ->allow_extra_args(false);
  app.add_option("--reproduced", request.reproduced, "One of the runs, to label as reproduced")
      ->allow_extra_args(false);
  app.add_flag("--partial", request.partial, "Release a run that lacks planned trials");
  add_sandbox(app, options->machine);
  return action;
}

Action describe_verify(CLI::App& app) {
  auto [options, action] = with_options(verify);
  VerifyRequest& request = options->request;
  app.add_option("bundle", request.bundle, "A folder that `release` wrote")->required();
  add_repeatable(app, "--plan", request.plans, "A plan's digest, as it was published beforehand");
  app.add_option("--key", request.key, "The publisher's public Ed25519 key, in PEM");
  app.add_flag("--rebuild", request.rebuild,
               "Build missing environments: runs the bundle's set-ups, with the network");
  add_slots(app, options->machine);
  add_sandbox(app, options->machine);
  return action;
}

Action describe_list(CLI::App& app) {
  auto [options, action] = with_options(list);
  CLI::Option* tasks = app.add_option("tasks", options->tasks, tasks_help);
  app.add_flag("--manifest", options->manifest, "Print a pack's manifest, as Markdown")
      ->needs(tasks);
  return action;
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

constexpr auto verbs = std::to_array<Verb>({
    {.name = "run",
     .summary = "Lock a plan, run it, and print the table",
     .describe = describe_run},
    {.name = "resume",
     .summary = "Run the trials that have no counted outcome yet",
     .describe = describe_resume},
    {.name = "attend",
     .summary = "Run one trial in which you may help the agent",
     .describe = describe_attend},
    {.name = "grade", .summary = "Grade work that was done elsewhere", .describe = describe_grade},
    {.name = "import",
     .summary = "Turn another tool's tasks into a pack",
     .describe = describe_import},
    {.name = "export",
     .summary = "Write a task or a run's results for another tool, or for an agent elsewhere",
     .describe = describe_export},
    {.name = "regrade",
     .summary = "Grade a run's stored submissions again, into a new run",
     .describe = describe_regrade},
    {.name = "validate",
     .summary = "Prove that tasks are sound, and write their locks",
     .describe = describe_validate},
    {.name = "mine",
     .summary = "Turn a repository's own fixes into tasks",
     .describe = describe_mine},
    {.name = "init",
     .summary = "Write small tasks to start from, or propose mutants for one",
     .describe = describe_init},
    {.name = "promote",
     .summary = "Turn a failed trial into a task that must pass",
     .describe = describe_promote},
    {.name = "report", .summary = "Print the results of runs", .describe = describe_report},
    {.name = "view",
     .summary = "Serve the results as a page, on loopback",
     .describe = describe_view},
    {.name = "compare",
     .summary = "Show the paired differences between two runs, or gate on them",
     .describe = describe_compare},
    {.name = "strike", .summary = "Void a trial, with a reason", .describe = describe_strike},
    {.name = "review",
     .summary = "Record a trial's defects and scores",
     .describe = describe_review},
    {.name = "release",
     .summary = "Write a bundle that a stranger can check",
     .describe = describe_release},
    {.name = "verify",
     .summary = "Check a bundle: grade every patch and compute every table again",
     .describe = describe_verify},
    {.name = "list",
     .summary = "Show the shipped packs, agents and runners, or some tasks",
     .describe = describe_list},
    {.name = "env",
     .summary = "Build, list, export, import and prune environments",
     .describe = describe_env},
    {.name = "doctor",
     .summary = "Show what this machine can enforce",
     .describe = describe_doctor},
    {.name = "scripted-model",
     .summary = "Serve scripted replies, to try an agent at no cost",
     .describe = describe_scripted_model},
    {.name = "manual",
     .summary = "Print the manual page, for `man -l -`",
     .describe = describe_manual},
    {.name = "completions",
     .summary = "Print the completions for a shell",
     .describe = describe_completions},
});

Failure usage_error(const CLI::App& app, const CLI::ParseError& error, std::span<char*> arguments) {
  if (!app.get_subcommands().empty()) {
    const CLI::App* verb = app.get_subcommands()[0];
    Strings words;
    for (const CLI::App* word : verb->get_subcommands(nullptr)) words.push_back(word->get_name());
    const std::string cause = words.empty() || !verb->get_subcommands().empty()
                                  ? error.what()
                                  : fmt::format("`{}` must be followed by one of: {}",
                                                verb->get_name(), join(words, ", "));
    return bad_input({}, cause, fmt::format("see `proctor {} --help`", verb->get_name()));
  }
  Strings names;
  for (const Verb& verb : verbs) names.emplace_back(verb.name);
  const std::string word = arguments.size() > 1 ? arguments[1] : "";
  return bad_input(
      {}, word.empty() ? "no verb was given" : fmt::format("unknown verb \"{}\"", word),
      word.empty() ? "try `proctor run core`, or see `proctor --help`" : suggest(word, names));
}

Result<Exit> dispatch(int argc, char** argv, const Cancellation& cancellation) {
  CLI::App app("Benchmarks coding agents on pinned tasks, in a sandbox.", "proctor");
  app.set_version_flag("--version", fmt::format("proctor {}", proctor_version()));
  app.require_subcommand(1);
  Session session{.cancellation = cancellation};
  std::map<const CLI::App*, Action> actions;
  for (const Verb& verb : verbs) {
    CLI::App* command = app.add_subcommand(verb.name, verb.summary);
    actions[command] = verb.describe(*command);
    command->add_flag("--json", session.json, "Print the result as JSON");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::done;
  } catch (const CLI::ParseError& error) {
    return usage_error(app, error, {argv, static_cast<std::size_t>(argc)});
  }
  return actions.at(app.get_subcommands().at(0))(session);
}

Exit exit_for(const Error& error) {
  if (error.kind == Error::Kind::input) return Exit::bad_input;
  return error.kind == Error::Kind::interrupted ? Exit::interrupted : Exit::unfinished;
}

}  // namespace

int run_command_line(int argc, char** argv, const Cancellation& cancellation) {
  const Result<Exit> exit = dispatch(argc, argv, cancellation);
  if (exit) return static_cast<int>(*exit);
  say(fmt::format("proctor: {}\n", printable(exit.error().describe())));
  return static_cast<int>(exit_for(exit.error()));
}

}  // namespace proctor::cli
