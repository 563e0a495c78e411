#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/authoring.hpp"
#include "cli/verb_flags.hpp"

namespace proctor::cli {
namespace {

std::string complaint_about_date(const std::string& text) {
  const auto parts = split(text, '-');
  const auto number = [&](std::size_t i) {
    return static_cast<unsigned>(parse_integer(parts[i]).value_or(0));
  };
  const bool is_date = parts.size() == 3 && parts[0].size() == 4 && parts[1].size() == 2 &&
                       parts[2].size() == 2 && number(0) > 0 &&
                       (std::chrono::year(static_cast<int>(number(0))) /
                        std::chrono::month(number(1)) / std::chrono::day(number(2)))
                           .ok();
  return is_date ? "" : fmt::format("\"{}\" is not a date, such as 2026-01-31", text);
}

std::string complaint_about_time(const std::string& text) {
  return parse_duration(text) ? ""
                              : fmt::format("\"{}\" is not a time, such as 90s or 1h30m", text);
}

void add_commit_filters(CLI::App& app, MineRequest& request) {
  CommitFilter& filter = request.filter;
  const auto positive = CLI::Range(1, 1'000'000'000).description("");
  app.add_option("--commit", filter.commits, "This commit, whatever its size; may be repeated")
      ->allow_extra_args(false);
  app.add_option("--from", filter.from, "The branch or commit to go back from (default: HEAD)");
  for (CLI::Option* date :
       {app.add_option("--since", filter.since, "Only commits of this day or later"),
        app.add_option("--cutoff", filter.cutoff,
                       "Only commits after a model's training cut-off, which each task records"),
        app.add_option("--until", filter.until, "Only commits of this day or earlier")}) {
    date->type_name("DATE")->check(complaint_about_date);
  }
  app.add_option("--path", filter.paths, "Only commits that change code in this folder or glob")
      ->allow_extra_args(false);
  app.add_option("--max-lines", filter.max_lines, "Lines of code changed, at most (default: 300)")
      ->check(positive);
  app.add_option("--max-files", filter.max_files, "Files of code changed, at most (default: 10)")
      ->check(positive);
  app.add_option("--limit", request.limit, "Stop at this many tasks (default: 20)")
      ->check(positive);
  app.add_option_function<std::string>(
         "--max-time",
         [&request](const std::string& text) { request.max_time = parse_duration(text); },
         "Begin no commit after this long (default: 10m)")
      ->type_name("TIME")
      ->check(complaint_about_time);
  app.add_flag("--retry", request.retry, "Try again the commits that were dropped");
}

void add_overrides(CLI::App& app, MineRequest& request) {
  Json& flags = request.flags;
  const auto text = [&](const std::string& key, const char* help) {
    return app.add_option_function<std::string>(
        "--" + key, [&flags, key](const std::string& value) { flags[key] = value; }, help);
  };
  const auto list = [&](const char* flag, const char* key, const char* help) {
    app.add_option_function<Strings>(
           flag, [&flags, key](const Strings& values) { flags[key] = values; }, help)
        ->allow_extra_args(false);
  };
  app.add_option("--config", request.settings,
                 "A TOML file of the settings below (default: mine.toml in the pack)")
      ->type_name("FILE");
  text("language", "python, javascript, typescript, go, rust, c or cpp");
  text("folder", "The package's folder, where its tests run");
  text("setup", "The command that installs the dependencies");
  text("build", "A command to run before the tests, each time");
  text("runner", "A runner that `proctor list` shows");
  list("--arg", "args", "An argument for it, in place of those guessed; may be repeated");
  text("run", "Your own test command, in place of a runner");
  text("report", "The format that it writes to $PROCTOR_REPORT, if it does");
  list("--test-path", "test_paths", "A glob of the files that are tests; may be repeated");
  list("--tool", "tools", "A program to bring in from your PATH; may be repeated");
  list("--set-aside", "set_aside", "The id of a test that never counts; may be repeated");
  const auto set_variables = [&flags](const Strings& pairs) {
    for (const std::string& pair : pairs)
      flags["variables"][pair.substr(0, pair.find('='))] = pair.substr(pair.find('=') + 1);
  };
  app.add_option_function<Strings>("--variable", set_variables,
                                   "NAME=VALUE, for every command; may be repeated")
      ->allow_extra_args(false)
      ->check([](const std::string& pair) {
        return pair.contains('=') ? "" : "write it as NAME=VALUE";
      });
  text("timeout", "The time limit on one run of the tests")
      ->type_name("TIME")
      ->check(complaint_about_time);
  app.add_flag_callback(
      "--whole-suite", [&flags] { flags["whole_suite"] = true; },
      "Grade with every test, and not only those near the change");
}

}  // namespace

Action describe_mine(CLI::App& app) {
  static const std::map<std::string, TaskKind> kinds{
      {"fix", TaskKind::fix}, {"refactor", TaskKind::refactor}, {"tests", TaskKind::tests}};
  auto [options, action] = with_options(mine);
  MineRequest& request = options->request;
  app.add_option("repository", request.repository, "A git repository, a folder in one, or a URL")
      ->required();
  app.add_option("-o,--output", request.pack, "The pack to write, or to go on with")
      ->type_name("DIR")
      ->required();
  app.add_option_function<std::string>(
         "--kind", [&request](const std::string& name) { request.kind = kinds.at(name); },
         "The work that the tasks ask for (default: fix)")
      ->check(CLI::IsMember(Strings{"fix", "refactor", "tests"}));
  app.add_option("--issues,--issue", request.issues,
                 "Bug reports for prompts: a folder, a JSON list, or one text for one --commit");
  app.add_option("--model", request.model,
                 "A file with a [model] table, for a model that writes the other prompts")
      ->type_name("FILE");
  app.option_defaults()->group("Which commits");
  add_commit_filters(app, request);
  app.option_defaults()->group("In place of a guess");
  add_overrides(app, request);
  app.option_defaults()->group("Options");
  add_slots(app, options->machine);
  add_sandbox(app, options->machine);
  return action;
}

}  // namespace proctor::cli
