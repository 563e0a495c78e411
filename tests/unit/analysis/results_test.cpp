#include "analysis/comparison.hpp"
#include "analysis/failures.hpp"
#include "analysis/summary.hpp"
#include "analysis/trends.hpp"
#include "support.hpp"

namespace proctor {
namespace {

// Each agent has a word for each replicate, with a letter for each task: pass, fail, void, or a
// dash for a trial that has not ended.
LoadedRun run_of(const std::string& date, const std::map<std::string, std::string>& agents) {
  LoadedRun run{.source = {.plan = {.created = date}, .digest = date}};
  Plan& plan = run.source.plan;
  for (const auto& [name, words] : agents) {
    const auto replicates = split(words, ' ');
    plan.agents.push_back({.name = name,
                           .control = name == "reference",
                           .replicates = static_cast<int>(replicates.size())});
    while (plan.tasks.size() < replicates[0].size()) {
      plan.tasks.push_back({.id = fmt::format("t{}", plan.tasks.size())});
    }
  }
  for (const TrialSlot& slot : trial_order(plan)) {
    const std::string& name = plan.agents[slot.agent].name;
    const char letter =
        split(agents.at(name), ' ').at(static_cast<std::size_t>(slot.replicate) - 1).at(slot.task);
    if (letter == '-') continue;
    Trial trial{.task = plan.tasks[slot.task].id, .agent = name, .replicate = slot.replicate};
    if (letter != 'p') trial.reason = letter == 'f' ? Reason::checks : Reason::provider;
    run.trials.push_back({.trial = trial, .slot = slot});
  }
  return run;
}

Results merged(std::vector<LoadedRun> runs) { return merge_runs(std::move(runs)).value(); }

Lead lead_in(const std::map<std::string, std::string>& agents) {
  return standings_of(merged({run_of("1", agents)})).lead;
}

TEST(Leader, NeedsEveryFirstTrialAndNoTieAndControlsAreNotRanked) {
  EXPECT_EQ(lead_in({{"a", "p"}, {"b", "p"}, {"reference", "p"}}).why_none, "tie");
  EXPECT_EQ(lead_in({{"a", "f"}, {"b", "p"}, {"reference", "p"}}).leader, "b");
  EXPECT_EQ(lead_in({{"a", "v"}, {"b", "p"}, {"reference", "p"}}).why_none, "unfinished");
  EXPECT_EQ(lead_in({{"a", "f- ff"}, {"b", "pp pp"}}).why_none, "unfinished");
  EXPECT_EQ(lead_in({{"a", "p"}, {"reference", "f"}}).why_none, "too_few_agents");
  EXPECT_EQ(lead_in({{"a", "pp ff"}, {"b", "pf pp"}}).leader, "a");
}

TEST(Leader, IsBeyondChanceOnlyAgainstEveryOtherAgent) {
  EXPECT_FALSE(lead_in({{"a", "ppppp"}, {"b", "fffff"}}).beyond_chance());
  const Lead clear = lead_in({{"a", "pppppppp"}, {"b", "ffffffpp"}});
  EXPECT_TRUE(clear.beyond_chance());
  EXPECT_EQ(clear.smallest_difference, 0.75);
  EXPECT_FALSE(lead_in({{"a", "pppppppp"}, {"b", "ffffffff"}, {"c", "fppppppp"}}).beyond_chance());
}

TEST(Leader, DoesNotWaitForAnAgentThatCannotRun) {
  LoadedRun run = run_of("1", {{"a", "p"}, {"b", "f"}});
  run.source.plan.agents.push_back({.name = "c", .not_tested = "no client"});
  const Results results = merged({run});
  EXPECT_EQ(standings_of(results).lead.leader, "a");
  EXPECT_EQ(standings_of(results).agents.at(2).status, "not_tested");
  EXPECT_EQ(merged({run, run_of("2", {{"c", "f"}})}).entrants.back().agent.not_tested,
            std::nullopt);
}

TEST(Merging, TheOldestRunHoldsReplicateOneWhateverTheOrder) {
  const Results results = merged({run_of("2", {{"a", "pp"}}), run_of("1", {{"a", "fp -p"}})});
  const AgentSummary agent = standings_of(results).agents.at(0);
  EXPECT_EQ(agent.first.passes.passed, 1);
  EXPECT_EQ(agent.robustness.tasks, (std::vector{0, 1, 0, 1}));
  EXPECT_EQ(results.open_trials, 1U);
}

TEST(Merging, AnotherVersionIsAnotherRowOfTheSameTrend) {
  std::vector runs{run_of("1", {{"a", "f"}}), run_of("2", {{"a", "p"}})};
  runs[0].source.plan.agents[0].version = "1.0";
  runs[1].source.plan.agents[0].version = "2.0";
  const Results results = merged(runs);
  EXPECT_EQ(standings_of(results).lead.leader, "a (2.0)");
  EXPECT_EQ(trends_of(results).at("a").at(1).robustness.mean_rate, 1);
  EXPECT_EQ(trends_of(merged({run_of("1", {{"a@1:m", "p"}, {"a@2:m", "p"}})})).at("a:m").size(),
            2U);
}

TEST(Merging, NoWorkCountsTwice) {
  std::vector runs{run_of("1", {{"a", "pf"}}), run_of("2", {{"a", "pp"}})};
  EXPECT_FALSE(merge_runs({runs[0], runs[0]}));
  runs[1].trials[0].trial.reused_from = "1";
  EXPECT_EQ(merged(runs).trials.size(), 3U);
  runs[1].source.plan.regraded_from = "1";
  EXPECT_FALSE(merge_runs(runs));
}

TEST(Merging, TasksThatDifferAreNamedAndLeaveNoLeader) {
  std::vector runs{run_of("1", {{"a", "pp"}}), run_of("2", {{"b", "ff"}})};
  runs[1].source.plan.tasks[1].network = "open";
  runs[1].source.plan.tasks[1].limits.turns = 5;
  const Results results = merged(runs);
  EXPECT_EQ(results.mismatches.at(0).in, (Strings{"limits", "network"}));
  EXPECT_EQ(standings_of(results).lead.why_none, "tasks_differ");
}

TEST(Sections, VendorsAndAttendedTrialsStayOutOfTheMainTable) {
  std::vector runs{run_of("1", {{"a", "f"}}), run_of("2", {{"a", "pp"}}),
                   run_of("3", {{"a", "pff"}})};
  runs[1].source.plan.kind = "outside";
  for (TrialResult& row : runs[1].trials) row.trial.provenance = "vendor-submitted";
  runs[2].source.plan.kind = "attended";
  for (const std::size_t task : {1U, 2U}) {
    Trial& helped = runs[2].trials[task].trial;
    helped.reason = Reason::intervention;
    helped.checks = {{.passed = task == 1}};
    helped.interventions.assign(task, {{"kind", "edit"}, {"minutes", 2.5}});
  }
  const Results results = merged(runs);
  const Standings main = standings_of(results);
  ASSERT_EQ(main.agents.size(), 1U);
  EXPECT_EQ(main.agents[0].status, "complete");
  EXPECT_EQ(main.agents[0].all.passes.passed, 0);
  EXPECT_EQ(standings_of(results, Section::vendor).agents.at(0).entrant->name,
            "a (vendor-submitted)");
  const Metrics attended = standings_of(results, Section::attended).agents.at(0).all;
  EXPECT_EQ(attended.succeeded, 2);
  EXPECT_EQ(attended.interventions.all.median, 1);
  EXPECT_EQ(attended.interventions.kinds.at("edit").count, 3);
  EXPECT_EQ(attended.interventions.editing_minutes, 7.5);
}

Metrics metrics_of(const LoadedRun& run) { return standings_of(merged({run})).agents.at(0).first; }

TEST(Metrics, APartlyUnknownCostIsALowerBoundAndAClaimIsNoPartOfIt) {
  LoadedRun run = run_of("1", {{"a", "ppffv"}});
  EXPECT_EQ(metrics_of(run).cost.usd, std::nullopt);
  run.trials[0].trial.cost = {.usd = 1, .basis = "metered"};
  run.trials[1].trial.cost = {.usd = 2, .basis = "reported"};
  run.trials[2].trial.cost = {.usd = 4, .basis = "unverified"};
  run.trials[4].trial.cost = {.usd = 8, .basis = "metered"};
  run.trials[0].earlier = {{.cost = {.usd = 16, .basis = "metered"}}};
  // Only its judging was repeated, so its first attempt's cost is the one that counts.
  run.trials[1].earlier = {run.trials[1].trial};
  run.trials[1].trial.work_from = 1;
  const Metrics metrics = metrics_of(run);
  EXPECT_EQ(metrics.cost.usd, 3);
  EXPECT_TRUE(metrics.cost.lower_bound());
  EXPECT_EQ(metrics.cost.unverified, 4);
  EXPECT_EQ(metrics.void_cost.usd, 24);
  EXPECT_EQ(metrics.void_range(), (Interval{0.4, 0.6}));
}

TEST(Metrics, TheMutationScoreIsSummedOverValidSubmissions) {
  LoadedRun run = run_of("1", {{"a", "pfff"}});
  const auto submit = [&](std::size_t task, bool valid, const Strings& statuses) {
    CheckResult check{.kind = "mutation", .evidence = {.tests_valid = valid}};
    for (const std::string& status : statuses) check.evidence.mutants.push_back({.status = status});
    run.trials[task].trial.checks = {check};
  };
  submit(0, true, {"killed", "ineligible"});
  submit(1, true, {"killed", "survived", "survived"});
  submit(2, false, {"survived"});
  submit(3, false, {});
  run.trials[3].trial.reason = Reason::no_patch;
  EXPECT_EQ(metrics_of(run).valid_tests.pass_rate(), 2.0 / 3);
  EXPECT_EQ(metrics_of(run).mutants.pass_rate(), 0.5);
}

TEST(Metrics, RegressionsAreTestsAndRecordedDefectsAndAnUnknownTimeIsLeftOut) {
  LoadedRun run = run_of("1", {{"a", "pf"}});
  run.trials[0].amendments = {{.kind = "review", .details = {{"defects", {"leak", "race"}}}}};
  run.trials[0].trial.seconds.agent_known = false;
  run.trials[1].trial.seconds.agent = 7;
  run.trials[1].trial.checks = {{.evidence = {.regressions = 3}}};
  EXPECT_EQ(metrics_of(run).regressed_tests, 3);
  EXPECT_EQ(metrics_of(run).defects, 2);
  EXPECT_EQ(metrics_of(run).median_seconds, 7);
}

TEST(Failures, AFailureHasEveryCauseAndAnIncompleteTrialOnlyItsReason) {
  const Judgement judgement{.axes = {{.name = "clean-up", .passed = false}, {.name = "docs"}}};
  Trial trial{.reason = Reason::integrity,
              .checks = {{.kind = "cases"},
                         {.kind = "structure"},
                         {.kind = "answer", .required = false},
                         {.kind = "rubric", .decided = false},
                         {.kind = "rubric", .evidence = {.judgement = judgement}}}};
  EXPECT_EQ(causes_of(trial), (Strings{"integrity", "rubric:clean-up", "structure", "tests"}));
  trial.reason = Reason::timeout;
  EXPECT_EQ(causes_of(trial), Strings{"timeout"});
}

TEST(Failures, ATaskTellsNoAgentsApartOnlyIfAllAttemptedItAndAgree) {
  const Extremes extremes = extremes_of(
      merged({run_of("1", {{"a", "ppff pfff"}, {"b", "ppfv"}, {"reference", "pppp"}})}));
  EXPECT_EQ(extremes.all_pass, Strings{"t0"});
  EXPECT_EQ(extremes.none_pass, Strings{"t2"});
}

Strings objections_to(const std::map<std::string, std::string>& before,
                      const std::map<std::string, std::string>& after,
                      const ComparisonRequest& request = {}) {
  const Results first = merged({run_of("1", before)});
  const Results second = merged({run_of("2", after)});
  const Comparison comparison = compare_results(first, second, request).value();
  Strings kinds;
  for (const Objection& objection : comparison.objections) kinds.push_back(objection.kind);
  return kinds;
}

TEST(Gate, FailsOnARegressionBeyondChanceAndNotOnAGain) {
  EXPECT_EQ(objections_to({{"a", "ppppp"}}, {{"a", "fffff"}}), Strings{"regression"});
  EXPECT_EQ(objections_to({{"a", "ppppp"}}, {{"a", "ffffp"}}), Strings{});
  EXPECT_EQ(objections_to({{"a", "ffffffff"}}, {{"a", "pppppppp"}}), Strings{});
  EXPECT_EQ(objections_to({{"a", "ppppp ppppp"}}, {{"a", "ppppp fffff"}}), Strings{"regression"});
  EXPECT_EQ(objections_to({{"a", "ppppp"}, {"b", "ppppp"}}, {{"a", "fffff"}, {"b", "ppppp"}}),
            Strings{});
}

TEST(Gate, FailsWhenAMustPassTaskGetsWorse) {
  const ComparisonRequest request{.must_pass = {"t0"}};
  EXPECT_EQ(objections_to({{"a", "pf pf"}}, {{"a", "pp fp"}}, request), Strings{"must_pass"});
  EXPECT_EQ(objections_to({{"a", "fp"}}, {{"a", "ff"}}, request), Strings{});
}

TEST(Gate, DoesNotPassWhenAnythingIsMissing) {
  const Strings missing{"missing"};
  EXPECT_EQ(objections_to({{"a", "pp"}}, {{"a", "pp p-"}}), missing);
  EXPECT_EQ(objections_to({{"a", "pv"}}, {{"a", "pp"}}), missing);
  EXPECT_EQ(objections_to({{"a", "pp"}}, {{"a", "p"}}), missing);
  EXPECT_EQ(objections_to({{"a", "p"}, {"b", "p"}}, {{"a", "p"}}), missing);
  EXPECT_EQ(objections_to({{"a", "p"}}, {{"a", "pp"}}), Strings{});
}

}  // namespace
}  // namespace proctor
