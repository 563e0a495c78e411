#include "report/sheets.hpp"

#include "analysis/commands.hpp"
#include "analysis/failures.hpp"
#include "base/unicode.hpp"

namespace proctor {
namespace {

template <typename Record, typename Value>
Json field_of(const std::optional<Record>& record, Value Record::* field) {
  return record ? Json((*record).*field) : Json();
}

SheetRow trial_row(const TrialResult& row, const PlannedTask& task, const std::string& plan_digest,
                   Section section) {
  const Trial& trial = row.trial;
  SheetRow cells{{"task", trial.task},
                 {"category", trial.category},
                 {"difficulty", trial.difficulty},
                 {"language", trial.language},
                 {"tags", join(task.tags, ";")},
                 {"agent", trial.agent},
                 {"agent_version", trial.agent_version},
                 {"model", trial.model},
                 {"served_model", trial.served_model},
                 {"section", name_of(section)},
                 {"provenance", trial.provenance},
                 {"replicate", trial.replicate},
                 {"attempt", trial.attempt},
                 {"started", trial.started},
                 {"outcome", name_of(trial.outcome())},
                 {"reason", trial.reason},
                 {"causes", join(causes_of(trial), ";")},
                 {"detail", trial.detail},
                 {"strength", trial.strength},
                 {"setup_seconds", trial.seconds.setup},
                 {"agent_seconds", agent_seconds(trial)},
                 {"grading_seconds", trial.seconds.grading},
                 {"calls", field_of(trial.usage, &Usage::calls)},
                 {"input_tokens", field_of(trial.usage, &Usage::input)},
                 {"cache_read_tokens", field_of(trial.usage, &Usage::cache_read)},
                 {"cache_write_tokens", field_of(trial.usage, &Usage::cache_write)},
                 {"output_tokens", field_of(trial.usage, &Usage::output)},
                 {"cost_usd", trial.cost.usd},
                 {"cost_basis", trial.cost.basis},
                 {"judging_usd", trial.judging ? Json(trial.judging->cost.usd) : Json()},
                 {"interventions", trial.interventions.size()},
                 {"regressed_tests", regressed_tests(trial)},
                 {"defects", recorded_defects(row)},
                 {"files_changed", field_of(trial.patch, &PatchRecord::files_changed)},
                 {"lines_added", field_of(trial.patch, &PatchRecord::lines_added)},
                 {"lines_removed", field_of(trial.patch, &PatchRecord::lines_removed)},
                 {"lines_outside", field_of(trial.scope, &PatchScope::lines_outside)},
                 {"file_recall", file_recall(trial)},
                 {"file_precision", file_precision(trial)}};
  for (const std::string& name : command_classes()) {
    cells.emplace_back(name + "_commands", row.commands ? Json(row.commands->at(name)) : Json());
  }
  cells.insert(cells.end(), {{"patch_sha256", field_of(trial.patch, &PatchRecord::sha256)},
                             {"task_digest", trial.task_digest},
                             {"plan_digest", plan_digest},
                             {"reused_from", trial.reused_from},
                             {"folder", row.folder.string()}});
  return cells;
}

Strings columns_of(const SheetRow& row) {
  Strings names;
  for (const auto& [name, value] : row) names.push_back(name);
  return names;
}

std::string csv_cell(const Json& value) {
  if (value.is_null()) return "";
  if (!value.is_string()) return json_line(value);
  std::string text = printable(value.get<std::string>());
  // A spreadsheet may pass over leading blanks, and reads a leading apostrophe as "this is text".
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@\t\n") == first) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\n") == std::string::npos) return text;
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string csv_line(const SheetRow& row) {
  Strings cells;
  for (const auto& [name, value] : row) cells.push_back(csv_cell(value));
  return join(cells, ",") + "\n";
}

}  // namespace

Json object_of(const SheetRow& row) {
  Json object = Json::object();
  for (const auto& [name, value] : row) object[name] = value;
  return object;
}

void for_each_trial_row(const Results& results, const std::function<void(const SheetRow&)>& use) {
  std::map<std::string, Section> sections;
  for (const Entrant& entrant : results.entrants) sections[entrant.name] = entrant.section;
  for (const TrialResult& row : results.trials) {
    const SourceRun& run = results.runs[row.run];
    use(trial_row(row, run.plan.tasks[row.slot.task], run.digest, sections[row.trial.agent]));
  }
}

SheetRow group_row(const AgentSummary& agent) {
  const Metrics& first = agent.first;
  const std::optional<Interval> interval = first.passes.interval();
  return {{"agent", agent.entrant->name},
          {"status", agent.status},
          {"planned", agent.planned},
          {"attempted", first.passes.attempted},
          {"passed", first.passes.passed},
          {"void", first.voided},
          {"pass_rate", first.passes.pass_rate()},
          {"interval_low", interval ? Json((*interval)[0]) : Json()},
          {"interval_high", interval ? Json((*interval)[1]) : Json()},
          {"mean_rate", agent.robustness.mean_rate},
          {"median_seconds", first.median_seconds},
          {"cost_usd", first.cost.usd},
          {"cost_is_lower_bound", first.cost.lower_bound()}};
}

Sheet group_sheet(const Results& results, const std::string& field) {
  const Entrant nobody;
  Sheet sheet{.columns = columns_of(group_row({.entrant = &nobody}))};
  sheet.columns.insert(sheet.columns.begin(), field);
  for (const auto& [name, standings] : standings_by(results, field)) {
    for (const AgentSummary& agent : standings.agents) {
      SheetRow row = group_row(agent);
      row.emplace(row.begin(), field, name);
      sheet.rows.push_back(std::move(row));
    }
  }
  return sheet;
}

std::string csv_text(const Sheet& sheet) {
  std::string text = join(sheet.columns, ",") + "\n";
  for (const SheetRow& row : sheet.rows) text += csv_line(row);
  return text;
}

void write_trials_csv(const Results& results, const Sink& sink) {
  sink(csv_text({.columns = columns_of(trial_row({}, {}, "", Section::main))}));
  for_each_trial_row(results, [&](const SheetRow& row) { sink(csv_line(row)); });
}

}  // namespace proctor
