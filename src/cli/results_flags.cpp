#include <CLI/CLI.hpp>

#include "analysis/summary.hpp"
#include "cli/release.hpp"
#include "cli/verb_flags.hpp"
#include "cli/view.hpp"
#include "report/formats.hpp"

namespace proctor::cli {
namespace {

void add_about(CLI::App& app, fs::path& file) {
  app.add_option("--about", file, "A TOML file with your own headline and text for the page")
      ->type_name("FILE");
}

}  // namespace

Action describe_report(CLI::App& app) {
  auto [options, action] = with_options(report);
  Strings formats = result_formats();
  formats.emplace_back("html");
  app.add_option("runs", options->runs,
                 "Run directories, which are merged; for html and --site, releases too")
      ->required();
  auto* format = app.add_option("--format", options->format,
                                "jsonl, csv and junit list every trial; html is one page that "
                                "opens offline (default: table)")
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
  app.add_option(
      "--scorecard", options->scorecard,
      "Add a scorecard: points, composite, composite-counted, resolve, a pack's own, or a file");
  return action;
}

Action describe_view(CLI::App& app) {
  auto [options, action] = with_options(view);
  app.add_option("runs", options->request.sources, "Run directories or releases")->required();
  app.add_option("--port", options->port, "On loopback (default: 7420, or else any that is free)")
      ->check(CLI::Range(0, 65535).description(""));
  app.add_option("--scorecard", options->request.scorecard,
                 "A scorecard's name or file, to show beside the packs' own");
  add_about(app, options->request.about);
  return action;
}

Action describe_compare(CLI::App& app) {
  auto [options, action] = with_options(compare);
  app.add_option("run", options->first, "The baseline's run directory")->required();
  app.add_option("run2", options->second, "The run to set against it")->required();
  app.add_option("--format", options->format, "How to print the differences (default: table)")
      ->check(CLI::IsMember({"table", "md", "json"}));
  app.add_option("--before", options->before,
                 "The agent of the first run (default: all, paired by name)");
  app.add_option("--after", options->after, "The agent of the second run");
  app.add_flag(
      "--gate", options->gate,
      "Exit with 1 on a regression, a lost must-pass task, a missing trial or a changed task");
  add_repeatable(app, "--must-pass", options->must_pass, "A glob of more tasks that must pass")
      ->type_name("GLOB");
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
  add_new_folder(app, request.output);
  app.add_option("--sign,--key", request.key,
                 "Sign the bundle with this private Ed25519 key, in PEM")
      ->type_name("FILE");
  add_repeatable(app, "--withhold", request.withhold,
                 "A glob of tasks to leave out; or hidden[:GLOB], for only their checks")
      ->type_name("GLOB");
  app.add_flag("--with-env", options->with_environments, "Add the tasks' pinned environments");
  add_repeatable(app, "--scorecard", request.scorecards, "A scorecard to add the tables of");
  add_repeatable(app, "--not-secret", request.not_secret,
                 "A glob of the bundle's paths that only look as if they held a secret")
      ->type_name("GLOB");
  app.add_option("--vendor", request.vendors, "One of the runs, to label as vendor-submitted")
      ->type_name("DIR")
      ->allow_extra_args(false);
  app.add_option("--reproduced", request.reproduced, "One of the runs, to label as reproduced")
      ->type_name("DIR")
      ->allow_extra_args(false);
  app.add_flag("--partial", request.partial, "Release a run that lacks planned trials");
  add_sandbox(app, options->machine);
  return action;
}

Action describe_verify(CLI::App& app) {
  auto [options, action] = with_options(verify);
  VerifyRequest& request = options->request;
  app.add_option("bundle", request.bundle, "A folder that `release` wrote")->required();
  add_repeatable(app, "--plan", request.plans, "A plan's digest, as it was published beforehand")
      ->type_name("DIGEST");
  app.add_option("--key", request.key, "The publisher's public Ed25519 key, in PEM")
      ->type_name("FILE");
  app.add_flag("--rebuild", request.rebuild,
               "Build missing environments: runs the bundle's set-ups, with the network");
  add_slots(app, options->machine);
  add_sandbox(app, options->machine);
  return action;
}

}  // namespace proctor::cli
