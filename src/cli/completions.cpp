#include <fmt/format.h>

#include "cli/usage.hpp"

namespace proctor::cli {
namespace {

// `_proctor_verb` and `_proctor_value` are generated, and set this function's variables.
constexpr std::string_view bash_driver = R"sh(
_proctor() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command=proctor words flags offer paths word
  _proctor_verb
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ -n $word && " $words " == *" $word "* ]] || break
    command+=" $word"
    _proctor_verb
  done
  # bash cuts --flag=value in three.
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  if [[ $current == -* ]]; then
    offer=$flags paths=
  else
    offer+=" $words"
    _proctor_value "$previous"
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$current")
  if [[ -n $paths ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
  fi
}

complete -F _proctor proctor
)sh";

constexpr std::string_view fish_driver = R"sh(# Whether these words come first on the line.
function __proctor_within
    string match -q -- "$argv *" (string join ' ' -- proctor (commandline -opc)[2..] '')
end

# Whether they are all that it holds.
function __proctor_at
    __proctor_within $argv; and test (count (commandline -opc)) -eq (count $argv)
end

complete -c proctor -f
)sh";

std::string names_offered(const Parameter& parameter) {
  return join(parameter.choices.empty() ? parameter.shipped : parameter.choices, " ");
}

std::string bash_offer(const Parameter& parameter) {
  return fmt::format("offer='{}' paths={}", names_offered(parameter),
                     parameter.takes_path ? "yes" : "''");
}

// Of the first argument, since any others are like it, or else are not worth offering.
Parameter first_argument(const Usage& usage) {
  const auto found = std::ranges::find(usage.parameters, Strings(), &Parameter::flags);
  return found == usage.parameters.end() ? Parameter() : *found;
}

std::string zsh_function(const Usage& usage) { return "_" + replace_all(usage.command, " ", "_"); }

std::string zsh_value(const Parameter& parameter) {
  if (parameter.value.empty()) return {};
  const std::string names = names_offered(parameter);
  std::string action = parameter.takes_path ? "_files" : " ";
  if (!names.empty()) {
    action =
        parameter.takes_path ? fmt::format("{{compadd {}; _files}}", names) : "(" + names + ")";
  }
  return fmt::format(":{}:{}", parameter.value, action);
}

Strings zsh_specifications(const Parameter& parameter) {
  const std::string many = parameter.repeats ? "*" : "";
  if (parameter.flags.empty()) return {many + zsh_value(parameter)};
  const std::string help = replace_all(replace_all(parameter.help, "[", "\\["), "]", "\\]");
  Strings specifications;
  for (const std::string& flag : parameter.flags) {
    const bool may_have_equals = !parameter.value.empty() && flag.starts_with("--");
    specifications.push_back(fmt::format("{}{}{}[{}]{}", many, flag, may_have_equals ? "=" : "",
                                         help, zsh_value(parameter)));
  }
  return specifications;
}

std::string zsh_body(const Usage& usage) {
  std::string arguments = "  _arguments";
  for (const Parameter& parameter : usage.parameters) {
    for (const std::string& specification : zsh_specifications(parameter)) {
      arguments += " \\\n    " + shell_quote(specification);
    }
  }
  if (usage.words.empty()) return arguments + "\n";
  std::string verbs;
  for (const Usage& word : usage.words) {
    verbs += fmt::format("    {}\n", shell_quote(word.last_word() + ":" + word.summary));
  }
  return fmt::format(R"sh(  local context state state_descr line
  local -A opt_args
  local -a verbs=(
{0}  )
{1} \
    ':verb:{{_describe verb verbs}}' '*:: :->rest' && return
  [[ $state == rest ]] && (($+functions[{2}_$words[1]])) && {2}_$words[1]
)sh",
                     verbs, arguments, zsh_function(usage));
}

std::string fish_quote(std::string_view text) {
  return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string fish_parameter(const Parameter& parameter) {
  std::string text;
  for (const std::string& flag : parameter.flags) {
    text += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
  }
  if (!parameter.flags.empty() && !parameter.value.empty()) text += " -r";
  text += parameter.takes_path ? " -F" : " -f";
  if (const std::string names = names_offered(parameter); !names.empty()) {
    text += " -a " + fish_quote(names);
  }
  return parameter.flags.empty() ? text : text + " -d " + fish_quote(parameter.help);
}

}  // namespace

std::string bash_completions(const Usage& program) {
  std::string verbs;
  std::string values;
  for (const Usage* usage : program.commands()) {
    Strings words;
    for (const Usage& word : usage->words) words.push_back(word.last_word());
    Strings flags;
    for (const Parameter& parameter : usage->parameters) {
      for (const std::string& flag : parameter.flags) {
        flags.push_back(flag);
        if (parameter.value.empty()) continue;
        values += fmt::format("    '{} {}') {} ;;\n", usage->command, flag, bash_offer(parameter));
      }
    }
    verbs += fmt::format("    '{}') words='{}' flags='{}' {} ;;\n", usage->command,
                         join(words, " "), join(flags, " "), bash_offer(first_argument(*usage)));
  }
  return fmt::format(
      "_proctor_verb() {{\n  case $command in\n{}  esac\n}}\n\n"
      "_proctor_value() {{\n  case \"$command $1\" in\n{}  esac\n}}\n{}",
      verbs, values, bash_driver);
}

std::string zsh_completions(const Usage& program) {
  std::string script = "#compdef proctor\n";
  for (const Usage* usage : program.commands()) {
    script += fmt::format("\n{}() {{\n{}}}\n", zsh_function(*usage), zsh_body(*usage));
  }
  // The first way is a file's on $fpath, and the second is that of `source`.
  return script +
         "\nif [[ $funcstack[1] == _proctor ]]; then _proctor \"$@\"; else compdef _proctor "
         "proctor; fi\n";
}

std::string fish_completions(const Usage& program) {
  std::string script(fish_driver);
  for (const Usage* usage : program.commands()) {
    const std::string start = fmt::format("complete -c proctor -n '__proctor_{} {}'",
                                          usage->words.empty() ? "within" : "at", usage->command);
    for (const Usage& word : usage->words) {
      script += fmt::format("{} -a {} -d {}\n", start, word.last_word(), fish_quote(word.summary));
    }
    for (const Parameter& parameter : usage->parameters) {
      script += start + fish_parameter(parameter) + "\n";
    }
  }
  return script;
}

}  // namespace proctor::cli
