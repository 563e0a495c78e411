#include "slurm/commands.hpp"

#include <unistd.h>

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "base/glob.hpp"
#include "base/process.hpp"

namespace proctor::slurm {
namespace {

// Slurm's programs try a busy controller again for a while.
constexpr auto patience_for_slurm = std::chrono::minutes(3);

Variables harmless_variables() {
  static const Strings globs{
      "PATH",       "LD_LIBRARY_PATH",   "HOME",           "USER",    "LOGNAME", "LANG", "TZ",
      "SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_CLUSTERS", "SBATCH_*"};
  Variables variables = host_variables();
  std::erase_if(variables, [](const auto& entry) { return !any_glob_matches(globs, entry.first); });
  // It would keep sbatch from returning.
  variables.erase("SBATCH_WAIT");
  return variables;
}

Result<fs::path> find_command(const std::string& name) {
  if (auto program = find_program(name)) return *program;
  return bad_input({}, fmt::format("Slurm's {} is not on PATH", name),
                   "run this on a cluster's login node, or leave out --executor slurm");
}

Result<std::string> ask_slurm(const std::string& name, Strings arguments, int input = -1) {
  fs::path program = TRY(find_command(name));
  ProgramResult result = TRY(run_program({.program = std::move(program),
                                          .arguments = std::move(arguments),
                                          .environment = harmless_variables()},
                                         {.input = input, .timeout = patience_for_slurm}));
  if (result.status == 0) return std::move(result.output);
  return failure(fmt::format("{} failed: {}", name, trim(last_lines(result.errors, 5))));
}

Strings only_array(const std::string& name) {
  return {"--name=" + name, fmt::format("--user={}", getuid())};
}

// "[[DAYS-]HOURS:]MINUTES:SECONDS", or a word.
std::optional<Duration> parse_time_limit(std::string_view text) {
  const std::string joined = replace_all(text, "-", ":");
  const auto parts = split(joined, ':');
  constexpr std::array<std::int64_t, 4> units{1, 60, 3600, 86'400};
  if (parts.size() < 2 || parts.size() > units.size()) return std::nullopt;
  std::int64_t seconds = 0;
  for (std::size_t unit = 0; const std::string_view part : parts | std::views::reverse) {
    seconds += parse_integer(part).value_or(0) * units.at(unit++);
  }
  return std::chrono::seconds(seconds);
}

}  // namespace

Result<> expect_commands() {
  for (const char* name : {"sbatch", "squeue", "scancel"}) TRY(find_command(name));
  return {};
}

Result<std::string> submit_array(const ArrayRequest& request) {
  // Slurm would take it as a sign not to fill in each job's index.
  if (request.logs.string().contains('\\')) {
    return bad_input({.file = request.logs}, "Slurm cannot write to a path with a backslash",
                     "move the run to a folder that has none");
  }
  std::string script = "#!/bin/sh\n";
  for (const std::string& flag : request.defaults) script += fmt::format("#SBATCH {}\n", flag);
  script += "exec";
  for (const std::string& word : request.command) script += " " + shell_quote(word);
  const UniqueFd input = TRY(memory_file(script + "\n"));

  Strings flags = request.own_flags;
  flags.insert(flags.end(),
               {"--parsable", "--export=ALL", "--job-name=" + request.name,
                fmt::format("--array=0-{}%{}", request.jobs - 1, request.at_once),
                fmt::format("--output={}/%a.log", replace_all(request.logs.string(), "%", "%%")),
                "--open-mode=append"});
  const Result<std::string> answer = ask_slurm("sbatch", std::move(flags), input.get());
  if (!answer) {
    return failure(answer.error().cause,
                   "give what the cluster wants with --sbatch, or fewer --jobs");
  }
  return std::string(trim(split(*answer, ';').front()));
}

bool QueuedJob::has_ended() const {
  static const Strings ends{"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                            "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};
  return std::ranges::count(ends, state) > 0;
}

Result<Queue> read_queue(const std::string& array_name) {
  Strings flags = only_array(array_name);
  flags.insert(flags.end(),
               {"--noheader", "--all", "--array", "--states=all", "--format=%K|%i|%T|%l|%N|%r"});
  return parse_queue(TRY(ask_slurm("squeue", std::move(flags))));
}

Queue parse_queue(std::string_view text) {
  Queue queue;
  for (const std::string_view line : split(text, '\n')) {
    const auto fields = split(line, '|');
    const std::int64_t index = parse_integer(fields.front()).value_or(-1);
    if (fields.size() < 6 || index < 0) continue;
    queue[static_cast<std::size_t>(index)] = {.id = std::string(fields[1]),
                                              .state = std::string(fields[2]),
                                              .time_limit = parse_time_limit(fields[3]),
                                              .node = std::string(fields[4]),
                                              .reason = std::string(fields[5])};
  }
  return queue;
}

bool all_have_ended(const Queue& queue) {
  return std::ranges::all_of(queue | std::views::values, &QueuedJob::has_ended);
}

Result<> cancel_array(const std::string& name) {
  TRY(ask_slurm("scancel", only_array(name)));
  return {};
}

Result<> cancel_waiting(const std::string& array_name, const Strings& ids) {
  Strings arguments = only_array(array_name);
  arguments.insert(arguments.end(), {"--quiet", "--state=PENDING"});
  arguments.insert(arguments.end(), ids.begin(), ids.end());
  TRY(ask_slurm("scancel", std::move(arguments)));
  return {};
}

}  // namespace proctor::slurm
