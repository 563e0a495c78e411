#pragma once

#include "record/run_directory.hpp"

namespace proctor {

struct Promotion {
  std::string id;
  fs::path folder;
  bool is_new = true;             // the pack did not have the task
  std::optional<fs::path> wrong;  // none if the trial left no work that fails the checks
};

// Makes the trial's task, as the run had it, one of the pack's that must pass, with the failed work
// under wrong/. `id` is empty for the task's own.
Result<Promotion> promote_trial(const RunDirectory& run, const TrialSlot& slot,
                                const fs::path& pack, const std::string& id);

}  // namespace proctor
