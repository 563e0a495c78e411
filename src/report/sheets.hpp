#pragma once

#include "analysis/summary.hpp"

// Results as flat rows, for spreadsheets and CI.
namespace proctor {

// Each column's name, and a value that is neither a list nor an object.
using SheetRow = std::vector<std::pair<std::string, Json>>;
Json object_of(const SheetRow& row);

struct Sheet {
  Strings columns;
  std::vector<SheetRow> rows;
};

// A row for each trial that has ended.
Sheet trial_sheet(const Results& results);
// A row for each agent of the main table in each group.
Sheet group_sheet(const Results& results, const std::string& field);
SheetRow group_row(const AgentSummary& agent);

// RFC 4180, with LF line ends. No text can become a formula.
std::string csv_text(const Sheet& sheet);

// XML has no way to write control characters, U+FFFE or U+FFFF.
std::string xml_safe(std::string_view text);
// A suite for each agent, and a case for each planned trial. `field` groups the cases.
std::string junit_text(const Results& results, const std::string& field);

}  // namespace proctor
