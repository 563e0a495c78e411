#include "view/live_results.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/parallel.hpp"
#include "report/results.hpp"

namespace proctor {

const std::vector<Scoreboard>& ViewState::scoreboards() const {
  std::call_once(scored_, [this] {
    for (const Scorecard& card : scorecards) scoreboards_.push_back(score_results(card, results));
  });
  return scoreboards_;
}

Json ViewState::withheld_of(std::size_t run, const std::string& task) const {
  return withheld.at(run).part_of(task);
}

std::string trial_id(std::size_t run, const TrialSlot& slot) {
  return fmt::format("{}-{}-{}-{}", run + 1, slot.task + 1, slot.agent + 1, slot.replicate);
}

LiveResults::LiveResults(const std::vector<ViewSource>& sources, std::vector<Scorecard> scorecards)
    : scorecards_(std::move(scorecards)) {
  for (const ViewSource& source : sources) {
    const Withheld withheld = source.release ? source.release->withheld : Withheld();
    for (const RunDirectory& run : source.runs) {
      readers_.emplace_back(run);
      withheld_[run.path()] = withheld;
    }
  }
}

LiveResults::State LiveResults::now() {
  const std::scoped_lock lock(reading_);
  return read(RunReader::Replicates::all);
}

LiveResults::State LiveResults::at_hand() {
  std::call_once(first_look_, [this] {
    constexpr std::size_t few_enough_to_read_at_once = 2000;
    const std::scoped_lock lock(reading_);
    std::size_t planned = 0;
    for (const RunReader& reader : readers_) planned += reader.planned();
    const bool is_large = planned > few_enough_to_read_at_once && state_ == nullptr;
    std::ignore = read(is_large ? RunReader::Replicates::first : RunReader::Replicates::all);
  });
  return held();
}

LiveResults::State LiveResults::held() {
  const std::scoped_lock lock(holding_);
  return state_;
}

LiveResults::State LiveResults::read(RunReader::Replicates replicates) {
  State state = held();
  bool is_stale = !state || !*state || (*state)->is_first_look;
  for (RunReader& reader : readers_) is_stale |= reader.catch_up(replicates);
  if (!is_stale) return state;
  state = merge(replicates == RunReader::Replicates::first);
  const std::scoped_lock lock(holding_);
  state_ = state;
  return state;
}

LiveResults::State LiveResults::merge(bool is_first_look) const {
  std::vector<LoadedRun> runs;
  runs.reserve(readers_.size());
  for (const RunReader& reader : readers_) runs.push_back(reader.loaded());
  auto state = std::make_shared<ViewState>();
  state->results = TRY(merge_runs(std::move(runs)));
  state->scorecards = scorecards_;
  state->is_first_look = is_first_look;
  state->revision = random_hex(6);
  for (const SourceRun& run : state->results.runs) {
    const auto reader = std::ranges::find(readers_, run.path, &RunReader::path);
    std::ranges::copy(reader->damaged(state->withheld.size()), std::back_inserter(state->damaged));
    state->withheld.push_back(withheld_.at(run.path));
  }
  return state;
}

Results LiveResults::with_commands(const ViewState& state) {
  const std::scoped_lock lock(counting_);
  Results results = state.results;
  const auto folder_of = [&](const TrialResult& row) {
    return (results.runs[row.run].path / row.work_folder()).native();
  };
  std::vector<decltype(commands_)::iterator> unread;
  for (const TrialResult& row : results.trials) {
    const auto [place, is_new] = commands_.try_emplace(folder_of(row));
    if (is_new) unread.push_back(place);
  }
  WorkSlots(processor_count()).for_each(unread.size(), [&](std::size_t i) {
    unread[i]->second = read_commands(unread[i]->first);
  });
  for (TrialResult& row : results.trials) row.commands = commands_.at(folder_of(row));
  return results;
}

}  // namespace proctor
