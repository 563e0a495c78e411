#include "report/report_page.hpp"
#include "report/sheets.hpp"

namespace proctor {
namespace {

std::string json_lines(const Results& results) {
  std::string text;
  for (const TrialResult& row : results.trials) text += json_line(trial_json(results, row)) + "\n";
  return text;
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

std::string render_report(const Results& results, std::string_view format,
                          const ReportStyle& style) {
  if (format == "json") return json_document(report_json(results));
  if (format == "jsonl") return json_lines(results);
  if (format == "junit") return junit_text(results, style.by);
  if (format == "csv") {
    return csv_text(style.by.empty() ? trial_sheet(results) : group_sheet(results, style.by));
  }
  if (format == "md") return markdown_text(report_page(results, {.by = style.by, .full = true}));
  return terminal_text(report_page(results, style));
}

std::string run_table(const Results& results) { return render_report(results, "table"); }

Json run_json(const Results& results) {
  Json json = report_json(results);
  json["run"] = results.runs.at(0).path.string();
  return json;
}

}  // namespace proctor
