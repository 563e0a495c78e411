#pragma once

#include "record/run_directory.hpp"

namespace proctor {

// What some runs lack of the plans that they are shards of, a phrase for each plan, as in
// "shards 2 and 4 of 4 are missing".
Strings missing_shards(const std::vector<const Plan*>& plans);
Strings missing_shards(const std::vector<RunDirectory>& runs);

// Opens each path as a run, or as a folder that has shards directly in it.
Result<std::vector<RunDirectory>> open_runs_or_shards(const std::vector<fs::path>& paths);

}  // namespace proctor
