#include "grade/listed_tests.hpp"

#include "grade/each_test_mutation.hpp"
#include "support.hpp"

namespace proctor {
namespace {

TestResults results_with(TestStatus status, const Strings& ids) {
  TestResults results;
  for (const std::string& id : ids) results.push_back({.id = id, .status = status});
  return results;
}

Strings ids_in(const TestResults& results) {
  Strings ids;
  for (const TestResult& result : results) ids.push_back(result.id);
  return ids;
}

TEST(ListedTests, AreWholeIdsUnlessCutShortWithinBrackets) {
  TestResults results =
      results_with(TestStatus::passed, {"a", "ab", "b[x y]", "b[x z]", "c[1]", "c[1]x"});
  const TestResults others =
      take_unlisted({.pass = {"a", "b[x"}, .pass_or_skip = {"c[1]", "gone"}}, results);
  EXPECT_EQ(ids_in(results), (Strings{"a", "b[x", "b[x", "c[1]"}));
  EXPECT_EQ(others.front().id, "ab");
}

TEST(ListedTests, ALikeNameHoldsAnIdOrIsHeldInOne) {
  TestResults results =
      results_with(TestStatus::passed, {"p/TestA/sub", "TestB", "f.ts | adds up", "p/TestC"});
  const TestResults others =
      take_unlisted({.like = {"p/TestA", "q/TestB", "cart adds up"}}, results);
  EXPECT_EQ(ids_in(others), Strings{"p/TestC"});
  EXPECT_EQ(results.size(), 3U);
}

TEST(ListedTests, TheReferenceMustPassThemUnlessItMaySkip) {
  const TestList list{.pass = {"skipped", "aside"},
                      .pass_or_skip = {"excused", "failed", "absent"}};
  const Tallies wanted = wanted_of_reference(
      list, {"aside"},
      {{"skipped", {.skipped = 1}}, {"excused", {.skipped = 1}}, {"failed", {.failed = 1}}});
  for (const char* id : {"skipped", "failed", "absent"}) EXPECT_EQ(wanted.at(id).passed, 1) << id;
  EXPECT_EQ(wanted.at("excused").passed, 0);
  EXPECT_FALSE(wanted.contains("aside"));
}

TEST(Manifest, IsBulletsOrJsonBetweenTheLastTags) {
  EXPECT_EQ(names_in_manifest("- no\n<<TEST_MANIFEST>>\n- file: a.py\n  tests:\n    - one\n    - "
                              "\"g > two\"\n<<TEST_MANIFEST>>\n- no"),
            (Strings{"one", "g > two"}));
  EXPECT_EQ(names_in_manifest(R"(<<TEST_MANIFEST>>{"tests": ["a", {"name": "b"}]})"),
            (Strings{"a", "b"}));
  EXPECT_EQ(names_in_manifest("I wrote:\n- one"), Strings());
}

TEST(Manifest, NamesATestAsAPersonWould) {
  EXPECT_TRUE(names_test("TestCart.test_adds", "tests/t.py::TestCart::test_adds"));
  EXPECT_TRUE(names_test("cart > Adds  up", "src/c.ts | shop | cart | adds up"));
  EXPECT_TRUE(names_test("TestA/empty list", "TestA/empty_list"));
  EXPECT_FALSE(names_test("test_add", "tests/t.py::test_adds"));
  EXPECT_FALSE(names_test("adds", "tests/t.py::test_adds"));
  EXPECT_FALSE(names_test("till > adds up", "src/c.ts | cart | adds up"));
}

TEST(EachTest, MustBeSeenToFailInOneCaseAtLeast) {
  Tallies wanted;
  for (const char* id : {"TestA", "TestA/x", "TestA/y", "t.py::b[1]", "t.py::b[2]", "t.py::c",
                         "TestGone", "TestIdle"}) {
    wanted[id].passed = 1;
  }
  TestResults results =
      results_with(TestStatus::failed, {"TestA/x", "t.py::b[2]", "t.py::c - boom"});
  results.push_back({.id = "TestIdle", .status = TestStatus::passed});
  const TestRun run{.execution = {.scratch = must(TempFolder::create(fs::temp_directory_path()))},
                    .results = results};
  EXPECT_EQ(tests_unmoved_by(run, wanted), (Strings{"TestGone", "TestIdle"}));
}

}  // namespace
}  // namespace proctor
