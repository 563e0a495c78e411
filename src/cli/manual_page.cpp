#include <fmt/format.h>

#include "base/installation.hpp"
#include "cli/usage.hpp"

namespace proctor::cli {
namespace {

constexpr std::string_view manual_opening = R"(.nh
.ad l
.SH NAME
proctor \- benchmark coding agents on pinned tasks, in a sandbox
.SH SYNOPSIS
.B proctor
.I VERB
.RI [ ARGUMENT ]...
.br
.B proctor
.BR \-\-help " | " \-\-version
.SH DESCRIPTION
proctor runs a real agent client on a task in a sandbox, meters its model
traffic, and grades its patch with checks that it never saw.
Every verdict comes with its evidence, in plain files.
.PP
Results go to stdout; progress and errors go to stderr.
Every verb takes
.B \-\-help
and
.BR \-\-json .
.SH VERBS
)";

constexpr std::string_view manual_closing = R"(.SH EXIT STATUS
.TP
.B 0
Done.
For a run, whatever the verdicts.
.TP
.B 1
The answer is no: work failed, a task was refused, a gate failed, or a fault
was found.
.TP
.B 2
Bad usage or input.
Nothing was spent or overwritten.
.TP
.B 3
The machine or a provider failed, or the cap was reached.
.TP
.B 130
Interrupted.
After this or status 3,
.B proctor resume
goes on.
.SH ENVIRONMENT
.TP
.B PROCTOR_CACHE
Holds systems, prepared workspaces, expected tests and clients.
The default is
.IR $XDG_CACHE_HOME/proctor ,
else
.IR \(ti/.cache/proctor .
.TP
.B PROCTOR_DEBIAN_MIRROR
Where a pinned Debian system comes from.
.TP
.B PROCTOR_OPERATOR
The name recorded in a plan.
The default is your login name.
.SH EXAMPLES
.TP
.B proctor run core
Runs the shipped tasks with the controls, which need no key.
.TP
.B proctor run core \-a claude\-code
Benchmarks an agent, at your own cost.
.SH SEE ALSO
.BR bwrap (1),
.BR mmdebstrap (1)
.PP
The whole manual starts at
.IR share/doc/proctor/README.md ,
under the prefix where proctor is installed.
)";

std::string roff_text(std::string_view text) {
  std::string escaped = replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
  escaped = replace_all(replace_all(escaped, "'", "\\(aq"), "`", "\\(ga");
  return escaped.starts_with('.') ? "\\&" + escaped : escaped;
}

std::string roff_parameter(const Parameter& parameter, const Strings& flags) {
  Strings words;
  if (!flags.empty()) words.push_back(fmt::format("\\fB{}\\fR", roff_text(join(flags, ", "))));
  if (!parameter.choices.empty()) {
    words.push_back(roff_text(join(parameter.choices, "|")));
  } else if (!parameter.value.empty()) {
    const bool is_list = parameter.repeats && flags.empty();
    words.push_back(fmt::format("\\fI{}\\fR{}", roff_text(parameter.value), is_list ? "..." : ""));
  }
  return join(words, " ");
}

bool is_taken_by_every_verb(const Parameter& parameter) {
  return !parameter.flags.empty() &&
         (parameter.flags.back() == "--help" || parameter.flags.back() == "--json");
}

std::string roff_verb(const Usage& usage) {
  std::string synopsis = fmt::format("\\fB{}\\fR", roff_text(usage.command));
  std::string list;
  bool has_other_flags = false;
  for (const Parameter& parameter : usage.parameters) {
    if (is_taken_by_every_verb(parameter)) continue;
    list += fmt::format(".TP\n{}\n", roff_parameter(parameter, parameter.flags));
    const bool says_too_little =
        parameter.repeats && !parameter.flags.empty() && !parameter.help.contains("repeated");
    list += roff_text(parameter.help) + (says_too_little ? "; may be repeated\n" : "\n");
    if (parameter.flags.empty()) {
      const std::string argument = roff_parameter(parameter, {});
      synopsis += parameter.required ? " " + argument : " [" + argument + "]";
    } else if (parameter.required) {
      synopsis += " " + roff_parameter(parameter, {parameter.flags.front()});
    } else {
      has_other_flags = true;
    }
  }
  return fmt::format(".SS {}\n{}{}\n.PP\n{}.\n{}",
                     roff_text(usage.command.substr(usage.command.find(' ') + 1)), synopsis,
                     has_other_flags ? " [\\fIFLAG\\fR]..." : "", roff_text(usage.summary), list);
}

}  // namespace

std::string manual_page(const Usage& program) {
  // It has no date, so that every build of one source gives the same page.
  std::string page = fmt::format(".TH PROCTOR 1 \"\" \"proctor {}\" \"User Commands\"\n{}",
                                 proctor_version(), manual_opening);
  for (const Usage* usage : program.commands()) {
    if (usage->words.empty()) page += roff_verb(*usage);
  }
  return page + std::string(manual_closing);
}

}  // namespace proctor::cli
