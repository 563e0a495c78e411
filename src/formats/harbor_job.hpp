#pragma once

#include "record/run_directory.hpp"

namespace proctor {

struct ExportedJob {
  fs::path folder;
  std::size_t trials = 0;
  std::size_t trajectories = 0;
  Strings notes;  // what Harbor will not show, or will count in another way
};

// Writes the run as a Harbor job directory, which appears whole or not at all.
Result<ExportedJob> export_harbor_job(const RunDirectory& run, const fs::path& output);

}  // namespace proctor
