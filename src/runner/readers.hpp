#pragma once

#include "base/json.hpp"
#include "runner/report.hpp"

// One reader for each format of report, and what they share.
namespace proctor {

Result<TestResults> read_atlas(const ByteSource& source);
Result<TestResults> read_cargo(const ByteSource& source);
Result<TestResults> read_go(const ByteSource& source);
Result<TestResults> read_jest(const ByteSource& source);
Result<TestResults> read_junit(const ByteSource& source);
Result<TestResults> read_tap(const ByteSource& source);

// For formats that must be parsed whole. Refuses one that is too large.
Result<std::string> whole_report(const ByteSource& source);
Result<Json> json_report(const ByteSource& source);
// For the others, which can then hold any amount of output.
Result<> for_each_line(const ByteSource& source, const Sink& on_line);

// Appends, keeping the start and the end within a few kilobytes.
void add_output(std::string& output, std::string_view more);
// A group's name is repeated in the id of each of its tests, so only its start is kept.
constexpr std::size_t longest_group_name = 1000;
// "outer::inner", or whichever is not empty.
std::string qualified(std::string_view outer, std::string_view inner);

}  // namespace proctor
