// The report of `jest --json`, which vitest also writes.
#include "base/json.hpp"
#include "runner/readers.hpp"

namespace proctor {
namespace {

TestResult result_of(const Json& test, std::string_view file) {
  std::string id(file.substr(0, longest_group_name));
  for (const Json& title : member(test, "ancestorTitles")) {
    if (title.is_string()) id = qualified(id, title.get<std::string>());
  }
  TestResult result{.id = qualified(id, text_member(test, "title")), .status = TestStatus::skipped};
  const std::string status = text_member(test, "status");
  if (status == "passed") result.status = TestStatus::passed;
  if (status == "failed") result.status = TestStatus::failed;
  for (const Json& message : member(test, "failureMessages")) {
    if (message.is_string()) add_output(result.output, message.get<std::string>() + "\n");
  }
  return result;
}

}  // namespace

Result<TestResults> read_jest(const ByteSource& source) {
  const Json report = TRY(json_report(source));
  TestResults results;
  for (const Json& file : member(report, "testResults")) {
    const std::string name = text_member(file, "name");
    const Json& tests = member(file, "assertionResults");
    for (const Json& test : tests) results.push_back(result_of(test, name));
    // A file that did not load explains why its tests are missing.
    if (tests.empty() && text_member(file, "status") == "failed") {
      results.push_back({.id = name, .status = TestStatus::failed});
      add_output(results.back().output, text_member(file, "message"));
    }
  }
  return results;
}

}  // namespace proctor
