#pragma once

#include "environment/machine.hpp"
#include "mine/prompt_flags.hpp"
#include "model/provider.hpp"

namespace proctor {

// A model that writes bug reports.
struct Reporter {
  std::string name;
  Provider provider;
  fs::path log;  // gets a line of JSON for each call
};

// From a file with a [model] table. A missing key is bad input.
Result<Reporter> open_reporter(const fs::path& file, fs::path log);

// The model sees the whole commit. A report that leaks the fix is sent back, twice at most.
Result<std::string> ask_for_bug_report(const Reporter& reporter, const Machine& machine,
                                       const Fix& fix, const std::string& symptoms,
                                       const Giveaways& giveaways);

}  // namespace proctor
