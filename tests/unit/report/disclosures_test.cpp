#include "report/formats.hpp"
#include "support.hpp"

namespace proctor {
namespace {

TEST(Disclosures, WhatIsNotATaskFailureIsSaidApart) {
  const Plan plan{.tasks = {{.id = "t", .limits = {.memory = 1, .disk = 1}}},
                  .agents = {{.name = "a", .unverified = "no test runs it"},
                             {.name = "b", .not_tested = "it has no client for Linux"}},
                  .sample = PlannedSample{.size = 1, .of = 9, .seed = 4},
                  .reused = {{.task = "t", .agent = "a"}}};
  const TrialResult row{.trial = {.task = "t",
                                  .agent = "a",
                                  .enforcement = {{"disk", "watched"}, {"turns", "none"}},
                                  .reason = Reason::refusal},
                        .earlier = {{.reason = Reason::invalid,
                                     .detail = "it leaked",
                                     .cost = {.usd = 2, .basis = "metered"}}}};
  const Results results = merge_runs({{.source = {.plan = plan}, .trials = {row}}}).value();
  for (const char* format : {"table", "md", "json"}) {
    const std::string text = render_report(results, format);
    for (const char* said :
         {"b was not tested: it has no client for Linux", "unverified definition: no test runs it",
          "a refused in 1 trial", "2.00 (metered)", "struck in an earlier run: it leaked",
          "1 of 9 tasks, with seed 4", "it reuses 1 trial", "not pinned",
          "memory was not enforced in 1 trial", "turns was not enforced", "loosely (watched)"}) {
      EXPECT_NE(text.find(said), std::string::npos) << said << " in " << text;
    }
  }
  EXPECT_NE(render_report(results, "table").find("Not tested"), std::string::npos);
}

TEST(Disclosures, AnAttendedRunHasATableOfItsOwn) {
  const Plan plan{.kind = "attended", .tasks = {{.id = "t"}}, .agents = {{.name = "a"}}};
  const TrialResult row{.trial = {.task = "t",
                                  .agent = "a",
                                  .reason = Reason::intervention,
                                  .checks = {{.passed = true}},
                                  .interventions = {Json{{"kind", "clarify"}}}}};
  const Results results = merge_runs({{.source = {.plan = plan}, .trials = {row}}}).value();
  const Json report = report_json(results);
  EXPECT_TRUE(report.at("agents").empty());
  EXPECT_EQ(report.at("attended").at(0).at("success_rate"), 1);
  EXPECT_NE(render_report(results, "table").find("Median interventions"), std::string::npos);
}

}  // namespace
}  // namespace proctor
