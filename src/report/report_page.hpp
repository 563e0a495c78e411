#pragma once

#include "analysis/summary.hpp"
#include "report/formats.hpp"
#include "report/page.hpp"

namespace proctor {

// The report, for a terminal or for Markdown.
Page report_page(const Results& results, const ReportStyle& style);

// What a full report adds: the other metrics, and why agents fail.
Page detail_sections(const Results& results, const Standings& standings);

}  // namespace proctor
