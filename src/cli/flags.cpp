#include "cli/flags.hpp"

#include <cstdlib>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "sandbox/back_ends.hpp"

namespace proctor::cli {

Action add_words(CLI::App& app, std::span<const Verb> words) {
  app.require_subcommand(1);
  std::map<const CLI::App*, Action> actions;
  for (const Verb& word : words) {
    // Falling through lets --json come last.
    CLI::App* command = app.add_subcommand(word.name, word.summary)->fallthrough();
    actions[command] = word.describe(*command);
  }
  return [&app, actions](const Session& session) {
    return actions.at(app.get_subcommands().at(0))(session);
  };
}

void add_sandbox(CLI::App& app, MachineChoices& choices) {
  app.add_option("--sandbox", choices.sandbox, "What makes the sandboxes (default: bubblewrap)")
      ->check(CLI::IsMember(sandbox_names()));
}

void add_slots(CLI::App& app, MachineChoices& choices) {
  app.add_option("-n,--parallel", choices.slots,
                 "Trials or mutants at once (default: as many as their limits fit, up to the "
                 "processors or 8)")
      ->check(CLI::Range(1, 1000).description(""));
}

void add_machine(CLI::App& app, MachineChoices& choices) {
  add_slots(app, choices);
  add_sandbox(app, choices);
  app.add_option("--env", choices.environment,
                 "host uses this machine's tools, and not the pinned system (default: pinned)")
      ->check(CLI::IsMember({"host", "pinned"}));
}

void add_judge(CLI::App& app, fs::path& file) {
  app.add_option("--judge", file, "A file with a [model] table for each judge of rubrics")
      ->type_name("FILE");
}

void add_prices(CLI::App& app, fs::path& file) {
  app.add_option("--prices", file, "A TOML file of prices, or LiteLLM's JSON")->type_name("FILE");
}

CLI::Option* add_dollars(CLI::App& app, const char* flag, std::optional<double>& usd,
                         const char* help) {
  const auto complaint = [](const std::string& text) {
    char* end = nullptr;
    const double amount = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0' && amount >= 0 && amount <= 1e12) return std::string();
    return fmt::format("\"{}\" is not an amount of US dollars, such as 12.50", text);
  };
  return app.add_option(flag, usd, help)->type_name("USD")->check(complaint);
}

CLI::Option* add_repeatable(CLI::App& app, const char* name, Strings& values, const char* help) {
  return app.add_option(name, values, help)->allow_extra_args(false);
}

void add_task_globs(CLI::App& app, Strings& globs) {
  add_repeatable(app, "-t,--task", globs, "Only the tasks whose id matches this glob")
      ->type_name("GLOB");
}

void add_allowed_variables(CLI::App& app, Strings& names) {
  app.add_option("--allow-env", names,
                 "A variable of yours that Harbor tasks may ask for; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
}

void add_new_folder(CLI::App& app, fs::path& folder) {
  app.add_option("-o,--output", folder, "The new folder")->type_name("DIR")->required();
}

}  // namespace proctor::cli
