#pragma once

#include "analysis/results.hpp"

namespace proctor {

// A planned trial whose record cannot be read. It counts as one that has not ended.
struct DamagedTrial {
  std::size_t run = 0;  // in Results::runs
  TrialSlot slot;
  fs::path file;  // within that run
};

// Reads a run that may be growing, each counted trial once. A damaged trial does not stop it.
class RunReader {
 public:
  explicit RunReader(RunDirectory run);

  enum class Replicates : std::uint8_t { first, all };

  // Reads what is new, and says whether there was any.
  bool catch_up(Replicates replicates);

  [[nodiscard]] std::size_t planned() const { return trials_.size(); }

  [[nodiscard]] const fs::path& path() const { return run_.path(); }
  [[nodiscard]] LoadedRun loaded() const;
  // `position` is the run's in Results::runs.
  [[nodiscard]] std::vector<DamagedTrial> damaged(std::size_t position) const;

 private:
  struct Seen {
    TrialSlot slot;
    std::optional<TrialResult> row;
    fs::path damaged_file;
  };

  void forget_trials();
  bool take_amendments();
  bool read_again(Seen& seen) const;

  RunDirectory run_;
  std::vector<Amendment> amendments_;
  std::vector<Seen> trials_;
};

}  // namespace proctor
