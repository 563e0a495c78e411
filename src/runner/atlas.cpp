#include "base/json.hpp"
#include "runner/readers.hpp"

namespace proctor {
namespace {

TestStatus atlas_status(const std::string& word) {
  if (word == "passed") return TestStatus::passed;
  return word == "failed" || word == "error" ? TestStatus::failed : TestStatus::skipped;
}

}  // namespace

// Either one list of tests with their statuses, or a list for each status.
Result<TestResults> read_atlas(const ByteSource& source) {
  const Json report = TRY(json_report(source));
  TestResults results;
  for (const std::string status : {"", "passed", "failed", "skipped"}) {
    for (const Json& test : member(report, status.empty() ? "tests" : status + "_tests")) {
      std::string id = test.is_string() ? test.get<std::string>() : text_member(test, "name");
      if (id.empty()) continue;
      const std::string word = status.empty() ? lower_case(text_member(test, "status")) : status;
      results.push_back({.id = std::move(id), .status = atlas_status(word)});
    }
  }
  return results;
}

}  // namespace proctor
