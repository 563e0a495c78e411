#include "cli/usage.hpp"

#include <CLI/CLI.hpp>

#include "base/installation.hpp"
#include "base/json.hpp"
#include "cli/output.hpp"

namespace proctor::cli {
namespace {

std::string in_capitals(std::string name) {
  for (char& c : name) c = c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return name;
}

// The library names a type as "INT" or "TEXT:{host,pinned}".
void describe_value(const CLI::Option& option, Parameter& parameter) {
  const std::string full_type = option.get_type_name();
  const std::string_view type = split(full_type, ':').front();
  if (const std::size_t list = full_type.find(":{"); list != std::string::npos) {
    const std::string choices = full_type.substr(list + 2, full_type.find('}') - list - 2);
    for (const std::string_view choice : split(choices, ','))
      parameter.choices.emplace_back(choice);
  }
  const bool is_number = type.ends_with("INT") || type == "FLOAT";
  parameter.value = is_number ? "N" : type;
  if (type == "TEXT" || option.get_positional()) {
    parameter.value = in_capitals(option.get_single_name());
  }
  parameter.takes_path =
      parameter.choices.empty() && (type == "TEXT" || type == "DIR" || type == "FILE");
  parameter.repeats = option.get_expected_max() > 1;
  if (parameter.help.starts_with(tasks_help)) parameter.shipped = shipped_names("packs");
  if (parameter.value == "AGENT") parameter.shipped = shipped_names("agents");
}

Parameter parameter_of(const CLI::Option& option) {
  Parameter parameter{.help = option.get_description(), .required = option.get_required()};
  for (const std::string& name : option.get_snames()) parameter.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) parameter.flags.push_back("--" + name);
  if (option.get_items_expected_max() > 0) describe_value(option, parameter);
  return parameter;
}

Usage usage_of(const CLI::App& app, const std::string& command) {
  Usage usage{.command = command, .summary = app.get_description()};
  for (const CLI::Option* option : app.get_options()) {
    // One in no group is left out of --help too.
    if (!option->get_group().empty()) usage.parameters.push_back(parameter_of(*option));
  }
  if (app.get_fallthrough()) {
    for (const CLI::Option* option : app.get_parent()->get_options()) {
      if (option != app.get_parent()->get_help_ptr())
        usage.parameters.push_back(parameter_of(*option));
    }
  }
  for (const CLI::App* word : app.get_subcommands(nullptr)) {
    usage.words.push_back(usage_of(*word, command + " " + word->get_name()));
  }
  return usage;
}

Usage usage_of_program(const CLI::App& verb) { return usage_of(*verb.get_parent(), "proctor"); }

Json usage_json(const Usage& program) {
  Json commands = Json::array();
  for (const Usage* usage : program.commands()) {
    Json parameters = Json::array();
    for (const Parameter& parameter : usage->parameters) {
      parameters.push_back({{"flags", parameter.flags},
                            {"value", parameter.value.empty() ? Json() : Json(parameter.value)},
                            {"help", parameter.help},
                            {"choices", parameter.choices},
                            {"required", parameter.required},
                            {"repeats", parameter.repeats}});
    }
    commands.push_back(
        {{"command", usage->command}, {"summary", usage->summary}, {"parameters", parameters}});
  }
  return {{"version", proctor_version()}, {"commands", commands}};
}

}  // namespace

std::vector<const Usage*> Usage::commands() const {
  std::vector<const Usage*> all{this};
  for (const Usage& word : words) std::ranges::copy(word.commands(), std::back_inserter(all));
  return all;
}

Action describe_manual(CLI::App& app) {
  return [&app](const Session& session) -> Result<Exit> {
    const Usage program = usage_of_program(app);
    TRY(print(session.json ? json_document(usage_json(program)) : manual_page(program)));
    return Exit::done;
  };
}

Action describe_completions(CLI::App& app) {
  static const std::map<std::string, decltype(&bash_completions)> writers{
      {"bash", bash_completions}, {"fish", fish_completions}, {"zsh", zsh_completions}};
  const auto shell = std::make_shared<std::string>();
  app.add_option("shell", *shell, "The shell to write them for")
      ->required()
      ->check(CLI::IsMember(writers));
  return [&app, shell](const Session& session) -> Result<Exit> {
    const std::string script = writers.at(*shell)(usage_of_program(app));
    TRY(print(session.json ? json_document({{"shell", *shell}, {"script", script}}) : script));
    return Exit::done;
  };
}

}  // namespace proctor::cli
