#pragma once

#include "grade/restoration.hpp"

namespace proctor {

// What is done to the submission's workspace before a check's command sees it.
struct CheckFiles {
  std::optional<Strings> only_hidden;  // the parts of hidden/ that it gets, if not all
  Restore restore = Restore::runner_files;
  std::map<std::string, std::string> appended;  // text for the end of these files
  bool read_only_code = false;  // for the hidden files and tests that are source code
};

struct CheckCommand {
  std::string script;
  Strings args;
  CheckFiles files;
  fs::path runner_files;
  std::string input;
  Sink output;  // gets stdout, as the log does
  std::vector<Mount> mounts;
};

// A command that has ended, with every process that it started.
struct Execution {
  Ending ending;
  Evidence evidence;                       // the status and the log
  std::map<std::string, int> appended_at;  // the first new line of each file that was there
  TempFolder scratch;
  std::string hindrance;  // a limit that it went over, or a service that did not start

  // Where it was to write its report. Nothing was there when it began.
  [[nodiscard]] fs::path report() const { return scratch.path() / "out/report"; }
  // For its time, or for going over a limit.
  [[nodiscard]] bool was_stopped() const { return !ending.status; }
  [[nodiscard]] bool hung_or_crashed() const { return ending.status.value_or(128) >= 126; }
};

// Runs a command on the subject in a fresh sandbox, with hidden files laid over it and no network.
Result<Execution> execute(const Subject& subject, const Check& check, const CheckCommand& command);

// "it exited with status 1", or "it ran past its limit of 10s".
std::string describe_ending(const Execution& execution, const Check& check);

}  // namespace proctor
