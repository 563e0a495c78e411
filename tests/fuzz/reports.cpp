// The readers of test runners' reports.
#include <algorithm>

#include "base/json.hpp"
#include "base/unicode.hpp"
#include "fuzzing.hpp"
#include "runner/report.hpp"
#include "runner/swebench_log.hpp"

namespace proctor {
namespace {

Result<TestResults> read_whole(const std::string& format, std::string_view text) {
  return parse_report(format, [&](const Sink& sink) -> Result<> {
    sink(text);
    return {};
  });
}

bool same(const TestResult& one, const TestResult& other) {
  return one.id == other.id && one.status == other.status && one.output == other.output;
}

void read_any_bytes(const std::string& format, std::string_view text) {
  const auto whole = read_whole(format, text);
  const auto cut = parse_report(format, [&](const Sink& sink) -> Result<> {
    in_pieces(text, sink);
    return {};
  });
  REQUIRE(whole.has_value() == cut.has_value());
  if (!whole) return;
  REQUIRE(std::ranges::equal(*whole, *cut, same));
  for (const TestResult& result : *whole) {
    REQUIRE(first_invalid_utf8(result.id) == std::string_view::npos);
    REQUIRE(result.output.size() < 5000);
    REQUIRE(result.status != TestStatus::passed || result.output.empty());
  }
}

// What a runner writes for one test that fails, and prints `said`.
std::string report_of_failure(const std::string& format, const std::string& said) {
  if (format == "tap")
    return "not ok 1 - t\n  ---\n  error: |-\n    " + replace_all(said, "\n", "\n    ") +
           "\n  ...\n";
  if (format == "junit")
    return R"(<testcase name="t"><failure>)" +
           replace_all(replace_all(printable(said), "&", "&amp;"), "<", "&lt;") +
           "</failure></testcase>";
  const std::string quoted = json_line(said);
  if (format == "swe-atlas") return R"({"failed_tests":[{"name":"t","output":)" + quoted + "}]}";
  if (format == "cargo")
    return R"({ "type": "test", "name": "t", "event": "failed", "stdout": )" + quoted + " }";
  if (format == "go")
    return R"({"Action":"output","Test":"t","Output":)" + quoted + "}\n" +
           R"({"Action":"fail","Test":"t"})";
  return R"({"testResults":[{"assertionResults":[{"title":"t","status":"failed",)"
         R"("failureMessages":[)" +
         quoted + "]}]}]}";
}

std::string as_test_output(std::string_view text) {
  return std::string(start_of_test_output).append("\n").append(text).append(end_of_test_output);
}

// Whatever a failing test prints, it stays one failing test.
void read_a_failure(const std::string& format, std::string_view said) {
  const auto results = read_whole(format, report_of_failure(format, std::string(said)));
  REQUIRE(results && results->size() == 1);
  REQUIRE(results->front().id == "t" && results->front().status == TestStatus::failed);
}

}  // namespace
}  // namespace proctor

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const proctor::Strings formats = proctor::report_formats();
  static const proctor::Strings logs = proctor::log_formats();
  const proctor::FuzzInput input(data, size);
  proctor::read_any_bytes(input.pick(logs), input.text);
  proctor::read_any_bytes(input.pick(logs), proctor::as_test_output(input.text));
  proctor::read_any_bytes(input.pick(formats), input.text);
  proctor::read_a_failure(input.pick(formats), input.text);
  return 0;
}
