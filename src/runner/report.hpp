#pragma once

#include <cstdint>
#include <vector>

#include "base/fd.hpp"
#include "base/text.hpp"

namespace proctor {

enum class TestStatus : std::uint8_t { passed, failed, skipped };

struct TestResult {
  std::string id;  // the same from run to run; several tests may share one
  TestStatus status = TestStatus::failed;
  std::string output;  // abridged, and only if it did not pass
  double seconds = 0;  // known only from JUnit reports
};

using TestResults = std::vector<TestResult>;

// Gives a report's bytes to the sink, in pieces of any size.
using ByteSource = std::function<Result<>(const Sink&)>;

Strings report_formats();
// More formats, in which the report is all that a script printed.
Strings log_formats();

// Reports are untrusted. An error says why this one cannot be read.
// Requires: one of the formats above.
Result<TestResults> parse_report(std::string_view format, const ByteSource& source);

// Reads what a sandbox left at `path`: one report, or a folder of them. In a folder, a name that
// ends in .xml or .tap says that file's format. Follows no link.
Result<TestResults> read_reports(std::string_view format, const fs::path& path);

}  // namespace proctor
