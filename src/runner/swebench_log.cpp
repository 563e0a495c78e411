#include "runner/swebench_log.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "runner/log_dialects.hpp"
#include "runner/readers.hpp"

namespace proctor {
namespace {

const LogDialects& all_dialects() {
  static const LogDialects all = [] {
    LogDialects dialects = python_dialects();
    dialects.merge(line_dialects());
    dialects.merge(nested_dialects());
    return dialects;
  }();
  return all;
}

Result<std::string_view> test_output_in(std::string_view log) {
  for (const char* mishap :
       {"Patch Apply Failed", "Reset Failed", "Tests Errored", "Tests Timed Out"}) {
    if (log.contains(fmt::format(">>>>> {}", mishap))) {
      return failure(fmt::format("the log says \"{}\"", mishap));
    }
  }
  const std::size_t start = log.find(start_of_test_output);
  if (start == std::string_view::npos) return failure("the log does not show the tests starting");
  log.remove_prefix(start + start_of_test_output.size());
  const std::size_t end = log.find(end_of_test_output);
  if (end == std::string_view::npos) return failure("the log does not show the tests ending");
  return log.substr(0, end);
}

// The last one, which follows whatever the tests print.
std::int64_t exit_code_in(std::string_view log) {
  const std::size_t at = log.rfind(test_exit_code);
  if (at == std::string_view::npos) return 0;
  log.remove_prefix(at + test_exit_code.size());
  return parse_integer(log.substr(0, log.find_first_not_of("0123456789"))).value_or(0);
}

}  // namespace

void SeenTests::add(std::string_view id, TestStatus status) {
  Seen& seen = by_id_[std::string(id)];
  seen.last = status;
  seen.failed = seen.failed || status == TestStatus::failed;
}

TestResults SeenTests::results() const {
  TestResults results;
  for (const auto& [id, seen] : by_id_) {
    if (seen.failed && seen.last == TestStatus::passed) {
      results.push_back({.id = id, .output = "the log shows it failing, and later passing"});
    }
    results.push_back({.id = id, .status = seen.last});
  }
  return results;
}

bool SeenTests::ends_with_a_failure() const {
  return std::ranges::any_of(
      by_id_, [](const auto& test) { return test.second.last == TestStatus::failed; });
}

std::optional<Strings> groups_in(std::string_view text, const RE2& pattern) {
  std::vector<re2::StringPiece> found(static_cast<std::size_t>(pattern.NumberOfCapturingGroups()) +
                                      1);
  if (!pattern.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, found.data(),
                     static_cast<int>(found.size()))) {
    return std::nullopt;
  }
  Strings groups;
  for (std::size_t i = 1; i < found.size(); ++i)
    groups.emplace_back(found[i].begin(), found[i].end());
  return groups;
}

Strings swebench_dialects() {
  Strings names;
  for (const auto& [name, dialect] : all_dialects()) names.push_back(name);
  return names;
}

Result<TestResults> read_swebench_log(std::string_view dialect, const ByteSource& source) {
  const std::string log = TRY(whole_report(source));
  std::string output = replace_all(valid_utf8(TRY(test_output_in(log))), "\r\n", "\n");
  std::ranges::replace(output, '\r', '\n');
  SeenTests seen;
  all_dialects().find(dialect)->second(split(output, '\n'), seen);
  TestResults results = seen.results();
  if (const std::int64_t code = exit_code_in(log);
      code != 0 && !results.empty() && !seen.ends_with_a_failure()) {
    return failure(
        fmt::format("the tests exited with status {}, but the log shows no failure", code));
  }
  return results;
}

}  // namespace proctor
