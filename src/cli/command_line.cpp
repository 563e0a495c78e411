#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "base/installation.hpp"
#include "base/unicode.hpp"
#include "cli/formats.hpp"
#include "cli/output.hpp"
#include "cli/usage.hpp"
#include "cli/verb_flags.hpp"

namespace proctor::cli {
namespace {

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
     .summary = "Turn another tool's tasks into a pack, or grade its predictions",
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

Failure misuse_of_verb(const CLI::App& verb, const CLI::ParseError& error) {
  const std::vector<CLI::App*> given = verb.get_subcommands();
  Strings words;
  for (const CLI::App* word : verb.get_subcommands(nullptr)) words.push_back(word->get_name());
  const std::string cause =
      words.empty() || !given.empty()
          ? error.what()
          : fmt::format("`{}` must be followed by one of: {}", verb.get_name(), join(words, ", "));
  return bad_input({}, cause,
                   fmt::format("see `proctor {}{} --help`", verb.get_name(),
                               given.empty() ? "" : " " + given[0]->get_name()));
}

Failure usage_error(const CLI::App& app, const CLI::ParseError& error, std::span<char*> arguments) {
  if (!app.get_subcommands().empty()) return misuse_of_verb(*app.get_subcommands()[0], error);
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
