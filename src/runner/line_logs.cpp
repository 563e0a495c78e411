#include <memory>

#include "runner/log_dialects.hpp"

namespace proctor {
namespace {

// A pattern for the whole line, in which "@" stands for the word that gives the status. Its one
// group is the test's name.
struct LineForm {
  std::string line;
  std::string passed;
  std::string failed;
  std::string skipped;
  bool at_margin = false;  // otherwise the line may be indented
};

LogDialect by_line(const std::vector<LineForm>& forms) {
  struct Rule {
    std::shared_ptr<const RE2> pattern;
    TestStatus status;
    bool at_margin;
  };
  std::vector<Rule> rules;
  for (const LineForm& form : forms) {
    for (const auto& [word, status] :
         {std::pair(form.passed, TestStatus::passed), std::pair(form.failed, TestStatus::failed),
          std::pair(form.skipped, TestStatus::skipped)}) {
      if (word.empty()) continue;
      const std::string pattern = "^" + replace_all(form.line, "@", "(?:" + word + ")") + "$";
      rules.push_back({.pattern = std::make_shared<RE2>(pattern),
                       .status = status,
                       .at_margin = form.at_margin});
    }
  }
  return [rules](const LogLines& lines, SeenTests& seen) {
    for (const std::string_view line : lines) {
      for (const Rule& rule : rules) {
        const auto found = groups_in(rule.at_margin ? line : trim(line), *rule.pattern);
        if (!found) continue;
        seen.add(found->at(0), rule.status);
        break;
      }
    }
  };
}

LogDialects javascript_line_dialects() {
  const LogDialect files =
      by_line({{.line = R"(@\s(.*)\s\([\d.]+(?:ms|\s?s)\).*)",
                .passed = "PASS",
                .failed = "FAIL",
                .at_margin = true},
               {.line = R"(@\s(.*))", .passed = "PASS", .failed = "FAIL", .at_margin = true}});
  return {
      {"carbon", files},
      {"react_pdf", files},
      {"grommet", by_line({{.line = R"(@\s+(.*?)(?:\s\([\d.]+\s?m?s\))?\s*)",
                            .passed = "PASS",
                            .failed = "FAIL",
                            .at_margin = true}})},
      {"jest", by_line({{.line = R"(@\s+(.+?)(?:\s+\(\d+\s*m?s\))?)",
                         .passed = "✓",
                         .failed = "✕",
                         .skipped = "○"}})},
      {"jest_json", by_line({{.line = R"(\[@\]\s(.+))", .passed = "PASSED", .failed = "FAILED"}})},
      {"tap", by_line({{.line = R"(@ \d+ (.+))", .passed = "ok", .failed = "not ok"}})},
      {"vitest", by_line({{.line = R"(@\s(.+?)(?:\s\d+\s*m?s?|\s\[skipped\])?)",
                           .passed = "✓",
                           .failed = "×",
                           .skipped = "↓"}})}};
}

LogDialects ruby_line_dialects() {
  return {{"cucumber", by_line({{.line = R"((.*) \.+@.*)", .failed = "F"},
                                {.line = R"((.*) \.+@.*)", .passed = R"(\.)"}})},
          {"minitest",
           by_line({{.line = R"((.+)\. .*=.*@[^.FE]*)", .passed = R"(\.)", .failed = "F|E"}})},
          {"rspec_transformed_json", by_line({{.line = "(.+) - @.*", .failed = "failed"},
                                              {.line = "(.+) - @.*", .passed = "passed"}})},
          {"ruby_unit", by_line({{.line = R"((?:test: )?(.+):\s+@.*)",
                                  .passed = R"(\.)",
                                  .failed = R"([EF]\b)",
                                  .skipped = R"(O\b)"}})}};
}

}  // namespace

LogDialects line_dialects() {
  LogDialects dialects{
      {"ant",
       by_line({{.line = R"(\[junit\]\s+\[@\]\s+(.*))", .passed = "PASS", .failed = "FAIL|ERR"}})},
      {"cargo",
       by_line({{.line = R"(test\s+(\S+)\s+\.{3}\s+@)", .passed = "ok", .failed = "FAILED"}})},
      {"googletest",
       by_line({{.line = R"(.*\[\s*@\s*\]\s(.*)\s\(.*\))", .passed = "OK", .failed = "FAILED"}})},
      {"gotest", by_line({{.line = R"(--- @: (.+) \(.+\))",
                           .passed = "PASS",
                           .failed = "FAIL",
                           .skipped = "SKIP"}})},
      {"jq", by_line({{.line = R"(@:\s(.+))", .passed = "PASS", .failed = "FAIL"}})},
      {"micropython_test",
       by_line({{.line = R"(@\s+(.+))", .passed = "pass", .failed = "FAIL", .skipped = "skip"}})},
      {"redis", by_line({{.line = R"(\[@\]:\s(.+?)(?:\s\(\d+\s*m?s\))?)",
                          .passed = "ok",
                          .skipped = "skip|ignore"},
                         {.line = R"(\[@\]:\s(.+?)(?:\s+in\s+\S+)?(?:\s\(\d+\s*m?s\))?)",
                          .failed = "err"}})}};
  dialects.merge(javascript_line_dialects());
  dialects.merge(ruby_line_dialects());
  return dialects;
}

}  // namespace proctor
