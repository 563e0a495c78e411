#pragma once

#include "analysis/results.hpp"
#include "base/fd.hpp"

// The report in each of its formats. The same results give the same bytes, wherever and whenever.
namespace proctor {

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
// The same as one text. Requires, for "jsonl" and "junit": the results are not abridged.
std::string render_report(const Results& results, std::string_view format,
                          const ReportStyle& style = {});
// What "json" writes.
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
