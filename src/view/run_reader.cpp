#include "view/run_reader.hpp"

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "report/results.hpp"
#include "view/confined.hpp"

namespace proctor {
namespace {

// The first of the trial's records that is absent, or lies behind a link. Empty if all are plain.
fs::path unreachable_record(const RunDirectory& run, const TrialSlot& slot) {
  for (int attempt = 1;; ++attempt) {
    fs::path record = run.attempt_folder(slot, attempt);
    if (!is_folder(run.path() / record)) return {};
    record /= "trial.json";
    if (!ConfinedFile::open(run.path(), record)) return record;
  }
}

}  // namespace

RunReader::RunReader(RunDirectory run) : run_(std::move(run)) { forget_trials(); }

void RunReader::forget_trials() {
  trials_.clear();
  for (const TrialSlot& slot : trial_order(run_.plan())) trials_.push_back({.slot = slot});
}

// An amendment can strike any trial, or add to the plan of outside work.
bool RunReader::take_amendments() {
  Result<std::vector<Amendment>> amendments = read_amendments(run_);
  if (!amendments || amendments->size() == amendments_.size()) return false;
  Result<RunDirectory> amended = RunDirectory::open(run_.path());
  if (!amended) return false;
  run_ = std::move(*amended);
  amendments_ = std::move(*amendments);
  forget_trials();
  return true;
}

bool RunReader::read_again(Seen& seen) const {
  if (seen.row && seen.row->trial.counts()) return false;
  const auto progress = [&] {
    return std::pair(seen.row ? seen.row->trial.attempt : 0, seen.damaged_file.native());
  };
  const auto before = progress();
  seen.row.reset();
  seen.damaged_file = unreachable_record(run_, seen.slot);
  if (seen.damaged_file.empty()) {
    if (auto row = read_trial(run_, amendments_, seen.slot)) {
      seen.row = std::move(*row);
    } else {
      seen.damaged_file = row.error().place.file.lexically_relative(run_.path());
    }
  }
  return progress() != before;
}

bool RunReader::catch_up(Replicates replicates) {
  std::atomic<bool> any = take_amendments();
  WorkSlots(processor_count()).for_each(trials_.size(), [&](std::size_t i) {
    if (replicates == Replicates::first && trials_[i].slot.replicate > 1) return;
    if (read_again(trials_[i])) any = true;
  });
  return any;
}

LoadedRun RunReader::loaded() const {
  LoadedRun loaded{.source = {.path = run_.path(),
                              .plan = run_.plan(),
                              .digest = run_.plan_digest(),
                              .amendments = amendments_}};
  loaded.trials.reserve(trials_.size());
  for (const Seen& seen : trials_) {
    if (seen.row) loaded.trials.push_back(*seen.row);
  }
  return loaded;
}

std::vector<DamagedTrial> RunReader::damaged(std::size_t position) const {
  std::vector<DamagedTrial> found;
  for (const Seen& seen : trials_) {
    if (seen.damaged_file.empty()) continue;
    found.push_back({.run = position, .slot = seen.slot, .file = seen.damaged_file});
  }
  return found;
}

}  // namespace proctor
