#include "runner/report.hpp"

#include <fmt/format.h>
#include <rapidcheck.h>

#include "base/json.hpp"
#include "support.hpp"

namespace proctor {
namespace {

// Each result as "+id", "-id" or "?id", for passed, failed or skipped.
Strings read(std::string_view format, std::string_view text, std::size_t cut = 0) {
  const TestResults results = must(parse_report(format, [&](const Sink& sink) {
    sink(text.substr(0, cut));
    sink(text.substr(cut));
    return Result<>();
  }));
  Strings shown;
  for (const TestResult& result : results) {
    shown.push_back(std::string_view("+-?").at(std::to_underlying(result.status)) + result.id);
  }
  return shown;
}

TEST(Tap, NamesSubtestsByTheirParentsAndReadsNothingFromABlock) {
  EXPECT_EQ(read("tap", R"(TAP version 14
# Subtest: outer
    ok 1 - in \# SKIP \\ # time=3ms
    not ok 2 - bad
      ---
      output: |
        ok 3 - forged
      ...
not ok 1 - outer
ok 2 - later # SKIP why
not ok 3 - soon # TODO
no newline herenot ok 4 - glued #5
ok 5
okay 6
)"),
            (Strings{"+outer::in # SKIP \\", "-outer::bad", "-outer", "?later", "?soon",
                     "-glued #5", "+test 5"}));
}

TEST(Reports, ALongGroupNameIsNotCopiedWholeIntoEachTest) {
  const std::string name(50'000, 'x');
  const std::map<std::string, std::string> reports{
      {"tap", "  ok 1 - t\nok 1 - NAME\n"},
      {"junit", R"(<testsuite name="NAME"><testcase name="t"/></testsuite>)"},
      {"jest", R"({"testResults": [{"name": "NAME",
                   "assertionResults": [{"title": "t", "status": "passed"}]}]})"},
      {"cargo",
       "   Doc-tests NAME\n"
       R"({ "type": "test", "name": "t", "event": "ok" })"}};
  for (const auto& [format, report] : reports) {
    EXPECT_EQ(read(format, replace_all(report, "NAME", name)).at(0),
              "+" + name.substr(0, 1000) + "::t")
        << format;
  }
}

TEST(Junit, CountsElementsAndKnowsEachWayToSaySkipped) {
  EXPECT_EQ(read("junit", R"(<testsuites tests="99"><testcase classname="test" name="top"/>
<testsuite name="s"><testcase classname="test" name="a&#10;b"><error/></testcase>
<testcase classname="c" name="c" status="notrun"/><testcase time="0"/>
<testcase classname="k" name="d" result="skipped"/></testsuite></testsuites>)"),
            (Strings{"+top", "-s::a\nb", "?c", "?k::d"}));
  EXPECT_THROW(read("junit", "<testsuite><testcase name='cut'/>"), std::runtime_error);
}

TEST(Go, ATestThatNeverEndsIsNotReported) {
  EXPECT_EQ(read("go", R"(not json
{"Action":"start","Package":"p"}
{"Action":"run","Package":"p","Test":"TestCut"}
{"Action":"output","Package":"p","Test":"TestCut","Output":"--- PASS: TestCut (0.00s)\n"}
{"Action":"pass","Package":"p","Test":"TestA/b"}
{"Action":"pass","Package":"p"}
{"Action":"fail","Package":"q"})"),
            (Strings{"+p::TestA/b", "-q"}));
}

TEST(Go, BeforeVersion120AResultIsFoundBehindUnendedOutput) {
  EXPECT_EQ(read("go", R"({"Action":"output","Package":"p","Output":"noise--- PA"}
{"Action":"output","Package":"p","Output":"SS: TestA (0.20s)\n"}
{"Action":"output","Package":"p","Output":"--- FAIL: TestB (0.00s)\n"}
{"Action":"fail","Package":"p","Test":"TestB"})"),
            (Strings{"-p::TestB", "+p::TestA"}));
}

TEST(Cargo, AnIdHasNoBuildHashAndNoLineNumber) {
  EXPECT_EQ(read("cargo", R"x(     Running unittests src/lib.rs (target/debug/deps/calc-0a1b)
noise{ "type": "test", "name": "tests::a", "event": "ok" }
   Doc-tests calc
{ "type": "test", "event": "started", "name": "src/lib.rs - f (line 3)" }
{ "type": "test", "name": "src/lib.rs - f (line 3)", "event": "failed" })x"),
            (Strings{"+calc::tests::a", "-calc::src/lib.rs - f"}));
}

std::string entry_in(std::string_view format, const std::string& name, bool passed) {
  if (format == "tap") {
    return fmt::format("{}ok - {}\n", passed ? "" : "not ",
                       replace_all(replace_all(name, "\\", "\\\\"), "#", "\\#"));
  }
  if (format == "junit") {
    const std::string escaped =
        replace_all(replace_all(replace_all(name, "&", "&amp;"), "<", "&lt;"), "\"", "&quot;");
    return fmt::format("<testcase name=\"{}\">{}</testcase>", escaped, passed ? "" : "<failure/>");
  }
  if (format == "go")
    return json_line({{"Action", passed ? "pass" : "fail"}, {"Test", name}}) + "\n";
  if (format == "swe-atlas")
    return json_line({{"name", name}, {"status", passed ? "PASSED" : "FAILED"}}) + ",";
  if (format == "jest")
    return json_line({{"title", name}, {"status", passed ? "passed" : "failed"}}) + ",";
  return fmt::format("{{ \"type\": \"test\", \"name\": {}, \"event\": \"{}\" }}\n", json_line(name),
                     passed ? "ok" : "failed");
}

std::string report_in(std::string_view format, const std::string& entries) {
  if (format == "junit") return "<testsuites>" + entries + "</testsuites>";
  if (format == "swe-atlas") return R"({"tests": [)" + entries.substr(0, entries.size() - 1) + "]}";
  if (format != "jest") return entries;
  return R"({"testResults": [{"assertionResults": [)" + entries.substr(0, entries.size() - 1) +
         "]}]}";
}

TEST(EveryFormat, GivesBackAnyNamesWhereverTheReportIsCut) {
  const auto word = rc::gen::element<std::string>("ok", "not ", " ", "# SKIP", "\\", "\"", "<&",
                                                  "日本", "\x07", "[1]", "---", "FAILED", "1");
  for (const std::string& format : report_formats()) {
    EXPECT_TRUE(rc::check(format, [&] {
      std::string entries;
      Strings expected;
      for (const bool passed :
           *rc::gen::container<std::vector<bool>>(4, rc::gen::arbitrary<bool>())) {
        const std::string name = fmt::format("a{}z", join(*rc::gen::container<Strings>(word), ""));
        entries += entry_in(format, name, passed);
        expected.push_back((passed ? "+" : "-") + name);
      }
      const std::string report = report_in(format, entries);
      RC_ASSERT(read(format, report, *rc::gen::inRange<std::size_t>(0, report.size())) == expected);
    }));
  }
}

}  // namespace
}  // namespace proctor
