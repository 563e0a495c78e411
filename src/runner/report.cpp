#include "runner/report.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <map>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/lines.hpp"
#include "base/unicode.hpp"
#include "runner/readers.hpp"
#include "runner/swebench_log.hpp"

namespace proctor {
namespace {

constexpr std::size_t largest_whole_report = 256 * mebibyte;
constexpr std::size_t longest_line = 4 * mebibyte;
constexpr std::size_t longest_output = 4 * kibibyte;

using Reader = Result<TestResults> (*)(const ByteSource&);

const std::map<std::string_view, Reader>& readers() {
  static const std::map<std::string_view, Reader> by_format{
      {"cargo", read_cargo}, {"go", read_go},           {"jest", read_jest},
      {"junit", read_junit}, {"swe-atlas", read_atlas}, {"tap", read_tap}};
  return by_format;
}

Result<TestResults> read_report_file(std::string_view format, const fs::path& path) {
  chmod(path.c_str(), 0600);
  const UniqueFd file = TRY(open_file(path, O_RDONLY | O_NOFOLLOW));
  return parse_report(format, [&](const Sink& sink) { return read_to_end(file.get(), sink); });
}

}  // namespace

Strings report_formats() {
  Strings names;
  for (const auto& [name, reader] : readers()) names.emplace_back(name);
  return names;
}

Strings log_formats() {
  Strings names = swebench_dialects();
  for (std::string& name : names) name.insert(0, swebench_log_prefix);
  return names;
}

Result<TestResults> parse_report(std::string_view format, const ByteSource& source) {
  TestResults results =
      TRY(format.starts_with(swebench_log_prefix)
              ? read_swebench_log(format.substr(swebench_log_prefix.size()), source)
              : readers().at(format)(source));
  for (TestResult& result : results) {
    result.id = valid_utf8(result.id);
    result.output = result.status == TestStatus::passed ? "" : trim(result.output);
  }
  return results;
}

Result<TestResults> read_reports(std::string_view format, const fs::path& path) {
  // Root reads a file of any mode, and every user must get the same result.
  chmod(path.parent_path().c_str(), 0700);
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return failure("no report was written");
  if (S_ISREG(status.st_mode)) return read_report_file(format, path);
  if (!S_ISDIR(status.st_mode)) return failure("the report is not a plain file");

  chmod(path.c_str(), 0700);
  TestResults results;
  const std::vector<Entry> entries = TRY(list_folder(path));
  for (const Entry& entry : entries) {
    if (entry.type != Entry::Type::file) continue;
    std::string_view own_format = format;
    if (entry.path.ends_with(".xml")) own_format = "junit";
    if (entry.path.ends_with(".tap")) own_format = "tap";
    const TestResults part = TRY(read_report_file(own_format, path / entry.path));
    results.insert(results.end(), part.begin(), part.end());
  }
  return results;
}

Result<std::string> whole_report(const ByteSource& source) {
  std::string text;
  TRY(source([&](std::string_view piece) {
    if (text.size() <= largest_whole_report) text += piece;
  }));
  if (text.size() <= largest_whole_report) return text;
  return failure(fmt::format("the report is over {} MiB", largest_whole_report / mebibyte));
}

Result<Json> json_report(const ByteSource& source) {
  Result<Json> report = parse_json(TRY(whole_report(source)));
  if (!report) return Failure(report.error().while_doing("reading the report"));
  return report;
}

Result<> for_each_line(const ByteSource& source, const Sink& on_line) {
  LineSplitter lines(longest_line, on_line);
  TRY(source([&](std::string_view piece) { lines.feed(piece); }));
  lines.finish();
  return {};
}

void add_output(std::string& output, std::string_view more) {
  constexpr std::string_view mark = "\n[...]\n";
  constexpr std::size_t half = longest_output / 2;
  output += more;
  if (output.size() <= longest_output + mark.size()) return;
  output = fmt::format("{}{}{}", output.substr(0, half), mark, output.substr(output.size() - half));
}

std::string qualified(std::string_view outer, std::string_view inner) {
  return fmt::format("{}{}{}", outer.substr(0, longest_group_name),
                     outer.empty() || inner.empty() ? "" : "::", inner);
}

}  // namespace proctor
