#pragma once

#include <memory>
#include <mutex>

#include "analysis/scoring.hpp"
#include "view/run_reader.hpp"
#include "view/source.hpp"

namespace proctor {

// Some runs, merged, as they stood at one moment. Safe to share between threads.
class ViewState {
 public:
  Results results;  // with no figures on commands, which are slow to read
  std::vector<DamagedTrial> damaged;
  std::vector<Withheld> withheld;  // for each of Results::runs
  std::vector<Scorecard> scorecards;
  bool is_first_look = false;  // each run's later replicates have not been read
  std::string revision;        // unlike that of any other moment

  [[nodiscard]] const std::vector<Scoreboard>& scoreboards() const;
  // "all", "checks" or null.
  [[nodiscard]] Json withheld_of(std::size_t run, const std::string& task) const;

 private:
  mutable std::once_flag scored_;
  mutable std::vector<Scoreboard> scoreboards_;
};

// Names a planned trial in addresses and files, with no text of anyone's choosing.
std::string trial_id(std::size_t run, const TrialSlot& slot);

// Follows some runs as they grow. Safe to use from several threads.
class LiveResults {
 public:
  LiveResults(const std::vector<ViewSource>& sources, std::vector<Scorecard> scorecards);

  // Bad input if the runs cannot be merged.
  using State = Result<std::shared_ptr<const ViewState>>;

  State now();
  // What was last read, with no wait for a reading that is under way. Of a large run that is at
  // first only replicate 1, which is all that the main table needs.
  State at_hand();
  // The state's results with the figures on commands. Each trajectory is read once.
  Results with_commands(const ViewState& state);

 private:
  State read(RunReader::Replicates replicates);
  [[nodiscard]] State merge(bool is_first_look) const;
  State held();

  std::vector<Scorecard> scorecards_;
  std::map<fs::path, Withheld> withheld_;  // by run

  std::mutex reading_;
  std::vector<RunReader> readers_;
  std::once_flag first_look_;

  std::mutex holding_;
  State state_;  // null until the first reading

  std::mutex counting_;
  std::map<std::string, std::optional<CommandCounts>> commands_;  // by folder
};

}  // namespace proctor
