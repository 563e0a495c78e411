#pragma once

#include "base/result.hpp"
#include "base/text.hpp"

namespace proctor {

// One way to write a test that must fail, at the end of a file of real tests.
struct ControlForm {
  Strings files;    // globs
  Strings holding;  // texts that such a file holds
  std::string text;
};

// How to run a project's tests so that each one's result is reported. See runners/.
struct Runner {
  std::string name;
  std::string description;
  std::int64_t revision = 1;  // raised with any change to its tests' names or to its controls
  std::string build;          // a script that runs first, or empty
  std::string run;            // a script that writes to $PROCTOR_REPORT
  Strings args;               // the script's "$@"
  std::string report;
  fs::path files;  // a folder that the scripts find at $PROCTOR_RUNNER, or empty
  Strings test_paths;
  Strings runner_files;  // globs of files that only configure or hook the runner
  std::vector<ControlForm> controls;
};

// An unknown name is bad input at `place`.
Result<Runner> load_runner(const std::string& name, const Place& place);

}  // namespace proctor
