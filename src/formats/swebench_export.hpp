#pragma once

#include "base/result.hpp"
#include "base/text.hpp"

namespace proctor {

struct PredictionsFile {
  fs::path path;
  std::string agent;
  int replicate = 1;
  std::size_t predictions = 0;
};

struct SwebenchExport {
  std::vector<PredictionsFile> files;
  Strings left_out;  // each a trial, and why
  Strings notes;
};

// Writes a file for each agent and replicate to a new folder, which appears whole or not at all.
// With `agents`, only theirs.
Result<SwebenchExport> export_swebench(const fs::path& run, const Strings& agents,
                                       const fs::path& output);

}  // namespace proctor
