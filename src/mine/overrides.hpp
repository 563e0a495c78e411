#pragma once

#include "base/json.hpp"
#include "base/process.hpp"

namespace proctor {

// What the user says in place of a guess. Whatever is empty is guessed.
struct Overrides {
  std::string language;
  std::optional<std::string> folder;
  std::optional<std::string> setup;
  std::optional<std::string> build;
  std::string runner;
  Strings args;
  std::string run;
  std::string report;
  Strings test_paths;
  Strings tools;
  Strings set_aside;
  Variables variables;
  std::optional<Duration> timeout;
  bool whole_suite = false;
  std::string digest;  // of all that
};

// `flags` has the keys of the file, and wins over it. `file` may be empty.
Result<Overrides> read_overrides(const fs::path& file, const Json& flags);

}  // namespace proctor
