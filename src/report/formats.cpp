#include "report/formats.hpp"

#include "report/report_page.hpp"
#include "report/results.hpp"
#include "report/sheets.hpp"

namespace proctor {
namespace {

Result<> write_json_lines(const Results& results, const Sink& sink) {
  for (const TrialResult& row : results.trials) {
    sink(json_line(trial_json(results, TRY(in_full(results, row)))) + "\n");
  }
  return {};
}

}  // namespace

Json trial_json(const Results& results, const TrialResult& row) {
  Json json = row.trial;
  json["plan_digest"] = results.runs[row.run].digest;
  json["folder"] = row.folder.string();
  json["commands"] = row.commands;
  return json;
}

Strings result_formats() { return {"table", "md", "json", "jsonl", "csv", "junit"}; }

Result<> write_report(const Results& results, std::string_view format, const ReportStyle& style,
                      const Sink& sink) {
  if (format == "jsonl") return write_json_lines(results, sink);
  if (format == "junit") return write_junit(results, style.by, sink);
  if (format == "json") {
    write_json_with_trials(ranking_json(results), results, sink);
  } else if (format == "csv" && style.by.empty()) {
    write_trials_csv(results, sink);
  } else if (format == "csv") {
    sink(csv_text(group_sheet(results, style.by)));
  } else if (format == "md") {
    sink(markdown_text(report_page(results, {.by = style.by, .full = true})));
  } else {
    sink(terminal_text(report_page(results, style)));
  }
  return {};
}

std::string render_report(const Results& results, std::string_view format,
                          const ReportStyle& style) {
  std::string text;
  // Only reading a record again can fail.
  std::ignore =
      write_report(results, format, style, [&](std::string_view piece) { text += piece; });
  return text;
}

std::string run_table(const Results& results) { return render_report(results, "table"); }

Json run_ranking_json(const Results& results) {
  Json json = ranking_json(results);
  json["run"] = results.runs.at(0).path.string();
  return json;
}

Json run_json(const Results& results) {
  Json json = report_json(results);
  json["run"] = results.runs.at(0).path.string();
  return json;
}

}  // namespace proctor
