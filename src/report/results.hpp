#pragma once

#include "analysis/results.hpp"
#include "base/fd.hpp"

namespace proctor {

// Trajectories are large, and only the figures on commands need them.
enum class Trajectories : std::uint8_t { skip, read };

// Reads the runs, with their strikes applied, and merges them.
Result<Results> read_results(const std::vector<RunDirectory>& runs,
                             Trajectories trajectories = Trajectories::read);
Result<Results> read_results(const RunDirectory& run,
                             Trajectories trajectories = Trajectories::read);
// The same with only what figures and tables need, which is all that a large run has room for.
Result<Results> read_abridged_results(const std::vector<RunDirectory>& runs,
                                      Trajectories trajectories = Trajectories::read);
// With all its evidence, which is read again if the results are abridged.
Result<TrialResult> in_full(const Results& results, const TrialResult& row);

// The parts of that, for a reader that goes trial by trial. None if the trial has not ended.
Result<std::optional<TrialResult>> read_trial(const RunDirectory& run,
                                              const std::vector<Amendment>& amendments,
                                              const TrialSlot& slot);
// From the trajectory in a folder.
std::optional<CommandCounts> read_commands(const fs::path& folder);

// What follows is pure: the same results give the same bytes, wherever and whenever.

struct ReportStyle {
  std::string by;     // "category", "difficulty", "language", "tag", or empty for the default
  bool full = false;  // every section in a terminal's table too, as Markdown always has
};

// "table", "md", "json", "jsonl", "csv" and "junit".
Strings result_formats();
// Piece by piece, since a row for each trial can be too much to hold. Requires: `format` is one of
// those.
Result<> write_report(const Results& results, std::string_view format, const ReportStyle& style,
                      const Sink& sink);
// `head` is `ranking_json`, with anything added to it.
void write_json_with_trials(Json head, const Results& results, const Sink& sink);
// Requires: the results are not abridged.
std::string render_report(const Results& results, std::string_view format,
                          const ReportStyle& style = {});
Json report_json(const Results& results);
// The same without its row for each trial.
Json ranking_json(const Results& results);
// A line of "jsonl".
Json trial_json(const Results& results, const TrialResult& row);

// What a verb prints about a run that it has just worked on. The JSON has its path too.
std::string run_table(const Results& results);
Json run_json(const Results& results);
// The head of that.
Json run_ranking_json(const Results& results);

}  // namespace proctor
