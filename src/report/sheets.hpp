#pragma once

#include "analysis/summary.hpp"
#include "base/fd.hpp"

// Results as flat rows, for spreadsheets and CI.
namespace proctor {

// Each column's name, and a value that is neither a list nor an object.
using SheetRow = std::vector<std::pair<std::string, Json>>;
Json object_of(const SheetRow& row);

struct Sheet {
  Strings columns;
  std::vector<SheetRow> rows;
};

// A row for each trial that has ended, one at a time.
void for_each_trial_row(const Results& results, const std::function<void(const SheetRow&)>& use);
// A row for each agent of the main table in each group.
Sheet group_sheet(const Results& results, const std::string& field);
SheetRow group_row(const AgentSummary& agent);

// RFC 4180, with LF line ends. No text can become a formula.
std::string csv_text(const Sheet& sheet);
void write_trials_csv(const Results& results, const Sink& sink);

// XML has no way to write control characters, U+FFFE or U+FFFF.
std::string xml_safe(std::string_view text);
// A suite for each agent, and a case for each planned trial. `field` groups the cases.
Result<> write_junit(const Results& results, const std::string& field, const Sink& sink);

}  // namespace proctor
