#include "runner/swebench_log.hpp"

#include <fmt/format.h>

#include "support.hpp"

namespace proctor {
namespace {

// Each result as "+id", "-id" or "?id", joined by " / "; or the error.
std::string results_of(std::string_view format, std::string_view text) {
  const Result<TestResults> results = parse_report(format, [&](const Sink& sink) {
    sink(text);
    return Result<>();
  });
  if (!results) return results.error().cause;
  Strings shown;
  for (const TestResult& result : *results) {
    shown.push_back(std::string_view("+-?").at(std::to_underlying(result.status)) + result.id);
  }
  return join(shown, " / ");
}

std::string seen_in(std::string_view dialect, std::string_view output, int status = 0) {
  return results_of(
      fmt::format("swebench:{}", dialect),
      fmt::format("PASSED before\n+ : '{}'\n{}\n+ : '{}'\n{}{}\nPASSED after\n",
                  start_of_test_output, output, end_of_test_output, test_exit_code, status));
}

TEST(SwebenchLog, NamesTestsAsEachOfItsParsersDoes) {
  const std::vector<std::array<const char*, 3>> cases{
      {"pytest",
       "PASSED a[x y]\nFAILED b - boom\nXFAIL c\nSKIPPED [2] d.py:1: no\nERROR e\n PASSED f",
       "+a[x / -b / +c / -e"},
      {"requests", "PASSED a[/tmp/x/y.py]\nPASSED b[//host/p]", "+a[/y.py] / +b[//host/p]"},
      {"matplotlib", "PASSED a[MouseButton.LEFT-MouseButton.RIGHT]", "+a[1-3]"},
      {"astropy", "\x1b[32mPASSED\x1b[0m a[x y]\nFAILED b[1] - no - no\nc d SKIPPED",
       "+a[x y] / -b[1] / ?c d"},
      {"seaborn", "a PASSED [ 5%]\nFAILED b - no\nPASSED c", "+a / -b / +c"},
      {"sympy", "test_a ok\ntest_b F\ntest_c E\ntest_d f\n___ x/t.py:test_b ___",
       "+test_a / -test_b / -test_c / -x/t.py:test_b"},
      {"django",
       "a (m.C) ... ok\nb (m.C) ... noise\nok\nc (m.C) ... skipped 'x'\nd (m.C) ... FAIL\nFAIL: d "
       "(m.C)",
       "+a (m.C) / +b (m.C) / ?c (m.C) / -d / -d (m.C)"},
      {"gotest", "--- PASS: A (0.00s)\n    --- FAIL: A/b (0.1s)\n--- SKIP: C (0s)",
       "+A / -A/b / ?C"},
      {"cargo", "test a::b ... ok\ntest c ... FAILED\ntest d ... ignored", "+a::b / -c"},
      {"googletest", "1: [       OK ] A.b (0 ms)\n[  FAILED  ] A.c (1 ms)\n[  FAILED  ] A.c",
       "+A.b / -A.c"},
      {"redis", "[ok]: a b (3 ms)\n[err]: c in tests/x.tcl\n[ignore]: d", "+a b / -c / ?d"},
      {"jq", "PASS: a\nFAIL: b", "+a / -b"},
      {"micropython_test", "pass  a.py\nFAIL  b.py\nskip  c.py", "+a.py / -b.py / ?c.py"},
      {"doctest",
       R"(<doctest><TestCase name="t"><SubCase name="a"/><SubCase name="b"><SubCase name="c">)"
       R"(<Expression success="false"/></SubCase></SubCase></TestCase></doctest>)",
       "+t > a / -t > b / -t > c"},
      {"maven", "+ mvn -Dtest=A#b\n+ mvn -Dtest=C\n[INFO] BUILD SUCCESS\n[INFO] BUILD FAILURE",
       "+A#b / -C"},
      {"ant", "  [junit] [PASS] a\n  [junit] [ERR] b", "+a / -b"},
      {"gradle_custom", "A > b PASSED\nA > c\nnoise\nFAILED\n> Task :test FAILED",
       "+A > b / -A > c"},
      {"phpunit", "Cart (App\\Cart)\n ✔ Adds\n ✘ Drops\n ↩ Waits",
       "+Cart > Adds / -Cart > Drops / ?Cart > Waits"},
      {"minitest", "T#test_: a.  = 0.01 s = .\nT#test_: b.  = 0.01 s = F",
       "+T#test_: a / -T#test_: b"},
      {"cucumber", "one ....\ntwo ..F", "+one / -two"},
      {"ruby_unit", "  test: a:\t.: (0.1)\n  test_b:\tF\n  test_c:\tO", "+a / -test_b / ?test_c"},
      {"rspec_transformed_json", "a - passed\nb - failed\nc - pending", "+a / -b"},
      {"jest", "  ✓ a (3 ms)\n  ✕ b\n  ○ c", "+a / -b / ?c"},
      {"jest_json", "[PASSED] a\n[FAILED] b", "+a / -b"},
      {"vitest", " ✓ f > a 2ms\n × f > b\n ↓ f > c [skipped]", "+f > a / -f > b / ?f > c"},
      {"tap", "ok 1 a\nnot ok 2 b", "+a / -b"},
      {"carbon", "PASS a.js (5.1 s)\nFAIL b.js", "+a.js / -b.js"},
      {"grommet", "PASS a.js (5.1s)\nFAIL b.js ", "+a.js / -b.js"},
      {"karma", "Starting browser X\n  g\n    ✔ a\n    h\n      ✖ b\nSUMMARY:\n    ✔ c",
       "+g > a / -g > h > b"},
      {"calypso",
       "+ ./node_modules/.bin/jest -v\n  g\n    h\n      ✓ a (1ms)\n    i\n      ✕ b\n  ● x\n      "
       "✓ c",
       "+g - h - a / -g - i - b"},
      {"highlightjs", "  g\n    h\n      ✓ a (40ms)\n      1) b\n  1 passing\n  1) g",
       "+h.a / -h.b"},
      {"lighthouse_mocha",
       "running 1 test files\n\n  g\n    h\n      ✔ a (9ms)\n      1) b\n  1 passing\n  1) g",
       "+h - a / -h - b"},
      {"lighthouse_json",
       "  \"tests\": [\n\"fullTitle\": \"c\",\n  \"failures\": [\n\"fullTitle\": \"b\",\n  "
       "\"passes\": [\n\"fullTitle\": \"a\",",
       "+a / -b"},
      {"prismjs",
       "+ ./node_modules/.bin/mocha tests/run.js --reporter json\n"
       R"({"passes": [{"fullTitle": "a"}], "failures": [{"fullTitle": "b"}]})",
       "+a / -b"}};
  for (const auto& [dialect, output, expected] : cases) {
    EXPECT_EQ(seen_in(dialect, output), expected) << dialect;
  }
}

TEST(SwebenchLog, APassPrintedLaterDoesNotHideAFailure) {
  EXPECT_EQ(seen_in("pytest", "FAILED a\nFAILED b\nPASSED a", 1), "-a / +a / -b");
  EXPECT_EQ(seen_in("pytest", "PASSED a\nERROR a", 1), "-a");
}

TEST(SwebenchLog, IsNotBelievedAgainstTheExitStatus) {
  EXPECT_EQ(seen_in("pytest", fmt::format("PASSED a\n{}0", test_exit_code), 3),
            "the tests exited with status 3, but the log shows no failure");
}

TEST(SwebenchLog, NeedsBothMarkersAndNoMishap) {
  EXPECT_EQ(results_of("swebench:pytest", "PASSED a"), "the log does not show the tests starting");
  EXPECT_EQ(results_of("swebench:pytest", fmt::format("{}\nPASSED a", start_of_test_output)),
            "the log does not show the tests ending");
  EXPECT_EQ(seen_in("pytest", "PASSED a\n>>>>> Tests Timed Out"),
            "the log says \"Tests Timed Out\"");
}

TEST(AtlasReport, HasEitherShape) {
  EXPECT_EQ(
      results_of(
          "swe-atlas",
          R"({"passed_tests": [{"name": "a"}], "failed_tests": ["b"], "skipped_tests": [{"name": "c"}]})"),
      "+a / -b / ?c");
  EXPECT_EQ(
      results_of(
          "swe-atlas",
          R"({"tests": [{"name": "a", "status": "PASSED"}, {"name": "b", "status": "ERROR"}, {"name": "c"}]})"),
      "+a / -b / ?c");
}

}  // namespace
}  // namespace proctor
