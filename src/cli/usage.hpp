#pragma once

#include "cli/flags.hpp"

// The command line as plain data, from which the manual page and the completions are written.
namespace proctor::cli {

struct Parameter {
  Strings flags;      // the short one first; none for an argument that stands alone
  std::string value;  // what to call it; empty for a flag that takes none
  std::string help;
  Strings choices;  // all that it takes, if they can be listed
  Strings shipped;  // names that it takes besides a path
  bool takes_path = false;
  bool required = false;
  bool repeats = false;
};

struct Usage {
  std::string command;  // "proctor env build"
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<Usage> words;  // one of which must follow

  [[nodiscard]] std::string last_word() const { return command.substr(command.rfind(' ') + 1); }
  // This, and all beneath it.
  [[nodiscard]] std::vector<const Usage*> commands() const;
};

std::string manual_page(const Usage& program);
std::string bash_completions(const Usage& program);
std::string zsh_completions(const Usage& program);
std::string fish_completions(const Usage& program);

Action describe_manual(CLI::App& app);
Action describe_completions(CLI::App& app);

}  // namespace proctor::cli
