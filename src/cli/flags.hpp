#pragma once

#include "cli/verbs.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name.
class App;
class Option;
}  // namespace CLI

// What the verbs' command lines are made of.
namespace proctor::cli {

using Action = std::function<Result<Exit>(const Session&)>;

// A verb, or the word after one.
struct Verb {
  const char* name;
  const char* summary;
  Action (*describe)(CLI::App&);
};

inline constexpr const char* tasks_help =
    "A task folder, a folder of tasks, or a shipped PACK or PACK/FOLDER";
inline constexpr const char* task_help = "A task folder, or PACK/FOLDER for a shipped one";

// Binds a verb to options that live as long as its action does.
template <typename Options>
std::pair<Options*, Action> with_options(Result<Exit> (*verb)(const Options&, const Session&)) {
  const auto options = std::make_shared<Options>();
  return {options.get(), [=](const Session& session) { return verb(*options, session); }};
}

// For a verb that one of `words` must follow.
Action add_words(CLI::App& app, std::span<const Verb> words);

void add_sandbox(CLI::App& app, MachineChoices& choices);
void add_slots(CLI::App& app, MachineChoices& choices);
void add_machine(CLI::App& app, MachineChoices& choices);
void add_judge(CLI::App& app, fs::path& file);
void add_prices(CLI::App& app, fs::path& file);
CLI::Option* add_dollars(CLI::App& app, const char* flag, std::optional<double>& usd,
                         const char* help);
// A flag that takes one value each time that it is given.
CLI::Option* add_repeatable(CLI::App& app, const char* name, Strings& values, const char* help);
void add_task_globs(CLI::App& app, Strings& globs);
void add_allowed_variables(CLI::App& app, Strings& names);
void add_new_folder(CLI::App& app, fs::path& folder);

}  // namespace proctor::cli
