#include "cli/output.hpp"
#include "cli/view.hpp"
#include "record/shards.hpp"
#include "report/formats.hpp"
#include "report/report_page.hpp"
#include "report/results.hpp"
#include "report/scoreboard.hpp"
#include "task/scorecard_reader.hpp"

namespace proctor::cli {
namespace {

Result<> report_with_scorecard(const Results& results, const std::string& format,
                               const ReportOptions& options, const std::vector<RunDirectory>& runs,
                               const Sink& sink) {
  if (format != "table" && format != "md" && format != "json") {
    return bad_input({}, "a scorecard cannot be shown as " + format,
                     "use --format table, md, json or html");
  }
  std::vector<fs::path> packs;
  packs.reserve(runs.size());
  for (const RunDirectory& run : runs) packs.push_back(run.inputs());
  const std::vector<Scorecard> own = TRY(scorecards_of_packs(packs));
  const Scoreboard board = score_results(TRY(find_scorecard(options.scorecard, own)), results);
  if (format == "json") {
    Json json = run_ranking_json(results);
    json["scorecard"] = scoreboard_json(board);
    write_json_with_trials(std::move(json), results, sink);
    return {};
  }
  Page page = report_page(results, {.by = options.by, .full = options.full || format == "md"});
  std::ranges::copy(scoreboard_page(board), std::back_inserter(page));
  sink(format == "md" ? markdown_text(page) : terminal_text(page));
  return {};
}

}  // namespace

Result<Exit> report(const ReportOptions& options, const Session& session) {
  const std::string format = session.json && options.format != "jsonl" ? "json" : options.format;
  if (!options.site.empty()) return report_site(options, session);
  if (format == "html") return report_html(options);
  if (!options.about.empty()) {
    return bad_input({}, "--about is text for a page, and " + format + " has no place for it",
                     "leave it out, or use --format html or --site");
  }
  if (format == "jsonl" && !options.by.empty()) {
    return bad_input({}, "jsonl has a line for each trial, so --by has nothing to group",
                     "leave --by out, or use --format csv");
  }
  const std::vector<RunDirectory> runs = TRY(open_runs_or_shards(options.runs));
  const bool brief = format == "junit" || (format == "table" && !options.full);
  const Results results =
      TRY(read_abridged_results(runs, brief ? Trajectories::skip : Trajectories::read));
  TRY(print_pieces([&](const Sink& sink) -> Result<> {
    if (!options.scorecard.empty())
      return report_with_scorecard(results, format, options, runs, sink);
    if (format != "json")
      return write_report(results, format, {.by = options.by, .full = options.full}, sink);
    write_json_with_trials(run_ranking_json(results), results, sink);
    return {};
  }));
  return Exit::done;
}

}  // namespace proctor::cli
