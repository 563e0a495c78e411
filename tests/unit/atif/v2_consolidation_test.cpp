#include "atif/v1_validation.hpp"
#include "atif/v2_replay.hpp"
#include "v2_support.hpp"

namespace proctor::atif {
namespace {

constexpr const char* named = R"("trajectory": {"agent": {"name": "a", "model": {"name": "m"}}})";

Json grouping_of(const Strings& events) {
  return each(held_by(consolidated(events), "step"), "event_ids");
}

TEST(AtifEvents, EndAStepAtAResultAStopOrAnotherResponse) {
  const std::string first = R"("response_id": "1", )";
  const std::string usage = R"("step": {"source": "agent", "metrics": {"output_tokens": 4}})";
  EXPECT_EQ(
      grouping_of({says("agent", "a"), calls("c"), gives("c", "ok"), usage, says("agent", "b")}),
      json(R"([["e1", "e2", "e4"], ["e5"]])"));
  EXPECT_EQ(grouping_of({says("agent", "a", R"(, "stop_reason": "completed")"), says("agent", "b"),
                         says("user", "c"), says("user", "d"), says("agent", "e")}),
            json(R"([["e1"], ["e2"], ["e3"], ["e4"], ["e5"]])"));
  EXPECT_EQ(grouping_of({first + says("agent", "a"), R"("response_id": "2", )" + usage,
                         first + says("agent", "b")}),
            json(R"([["e1", "e3"], ["e2"]])"));
  EXPECT_EQ(grouping_of({calls("c"), calls("d"), gives("c", "ok"), calls("e")}),
            json(R"([["e1", "e2", "e4"]])"));
  EXPECT_EQ(grouping_of({usage, says("user", "a"), R"("event_id": "e2", )" + says("user", "a")}),
            json(R"([["e2"]])"));
}

TEST(AtifEvents, JoinTheSlicesOfAStepAndOfAnAction) {
  const Json step = held_by(
      consolidated(
          {R"("step": {"source": "agent", "metrics": {"input_tokens": 9, "output_tokens": 1},
              "content": [{"reasoning": {"text": "Hm"}}, {"reasoning": {"text": "m."}},
                          {"reasoning": {"text": "So.", "signature": "x"}}, {"text": "I "}]})",
           says("agent", "look.", R"(, "metrics": {"output_tokens": 7})"), calls("c"),
           gives("c", "no ", R"(, "errored": true, "canonical": {"search": {"query": "q"}})"),
           gives("c", "file", R"(, "errored": false, "canonical": {"file_read": {"path": "p"}})"),
           R"("action": {"action_id": "c", "canonical": {"file_read": {"line_end": 2}}})"}),
      "step")[0];
  EXPECT_EQ(step["content"], json(R"([
    {"type": "reasoning", "reasoning": {"text": "Hmm."}},
    {"type": "reasoning", "reasoning": {"text": "So.", "signature": "x"}},
    {"type": "text", "text": "I look."}, {"type": "action", "action_id": "c"}])"));
  EXPECT_EQ(step["metrics"], json(R"({"input_tokens": 9, "output_tokens": 7})"));
  EXPECT_EQ(step["end_time"], "2026-12-01T10:00:05Z");
  EXPECT_EQ(step["actions"], json(R"([{
    "action_id": "c", "name": "sh", "errored": true, "event_ids": ["e3", "e4", "e5", "e6"],
    "end_time": "2026-12-01T10:00:05Z", "output": [{"type": "text", "text": "no file"}],
    "canonical": {"type": "file_read", "file_read": {"path": "p", "line_end": 2}}}])"));
}

TEST(AtifEvents, MergeAHeaderByFieldByNameAndByKey) {
  const Json header =
      held_by(consolidated({R"("trajectory": {"tags": ["a"], "extensions": {"x": {"a": 1}, "y": {}},
                       "agent": {"name": "a", "tools": [{"name": "sh", "title": "Shell"}]}})",
                            R"("trajectory": {"tags": ["b"], "extensions": {"x": {"b": 2}}, "agent":
                       {"tools": [{"name": "ed"}, {"name": "sh", "executor": "client"}]}})"}),
              "trajectory")[0];
  EXPECT_EQ(header["tags"], json(R"(["b"])"));
  EXPECT_EQ(header["extensions"], json(R"({"x": {"b": 2}, "y": {}})"));
  EXPECT_EQ(header["agent"], json(R"({"name": "a", "tools": [
    {"name": "sh", "title": "Shell", "executor": "client"}, {"name": "ed"}]})"));
  EXPECT_EQ(header["final_metrics"]["total_duration_ms"], 1000);
}

TEST(AtifEvents, FindTheStepsThatACompactionCovers) {
  const Json steps = held_by(
      consolidated({named, says("user", "a"), calls("c"), gives("c", "ok"),
                    R"("step": {"source": "system",
                                "compaction": {"event_id_start": "e1", "event_id_end": "e4"}})",
                    R"("step": {"source": "system", "compaction": {"summary": "So far."}})"}),
      "step");
  ASSERT_EQ(steps.size(), 3U);
  EXPECT_EQ(steps[2]["compaction"], json(R"({"event_id_start": "e1", "event_id_end": "e4",
    "step_id_start": 1, "step_id_end": 2, "summary": "So far."})"));
}

TEST(AtifEvents, KeepWhatWasGivenUpAsBranches) {
  const Records records = consolidated(
      {named, says("user", "a"),
       says("agent", "wrong", R"(, "stop_reason": "refused", "metrics": {"input_tokens": 1})"),
       back_to("e2") + ", " +
           says("agent", "right", R"(, "metrics": {"input_tokens": 2, "cost_usd": 0.1})"),
       says("user", "b"), says("agent", "c"), back_to("e4"), says("user", "d"), back_to("e7"),
       says("user", "e")});
  EXPECT_EQ(each(held_by(records, "step"), "event_ids"), json(R"([["e2"], ["e4"], ["e10"]])"));
  const Json trunk = held_by(records, "trajectory")[0];
  EXPECT_EQ(trunk["child_trajectory_ids"], json(R"(["t#retry-1", "t#rewind-1", "t#rewind-2"])"));
  EXPECT_EQ(trunk["final_metrics"], json(R"({"total_input_tokens": 2, "total_cost_usd": 0.1,
    "total_steps": 3, "total_llm_calls": 1, "total_duration_ms": 8000})"));
  const Json retry = held_by(records, "trajectory", "t#retry-1")[0];
  EXPECT_EQ(retry["status"], "failed");
  EXPECT_EQ(retry["parent_step_id"], 1);
  EXPECT_EQ(retry["agent"], trunk["agent"]);
  EXPECT_EQ(each(held_by(records, "step", "t#rewind-1"), "step_id"), json("[3, 4]"));
  // Some of the session's calls have no price.
  EXPECT_EQ(held_by(records, "session", "")[0]["final_metrics"], json(R"({"total_input_tokens": 3,
    "total_steps": 7, "total_llm_calls": 3, "total_duration_ms": 8000})"));
}

TEST(AtifEvents, LetNothingCrossAForkWithinAStep) {
  const Records records = consolidated(
      {says("user", "a"), calls("c"), calls("lost"), back_to("e2"), gives("c", "after")});
  const Json kept = held_by(records, "step")[1];
  EXPECT_EQ(each(kept["actions"], "event_ids"), json(R"([["e2", "e5"]])"));
  const Json lost = held_by(records, "step", "t#retry-1");
  ASSERT_EQ(each(lost, "step_id"), json("[2]"));
  EXPECT_EQ(lost[0]["original_trajectory_id"], "t");
  EXPECT_EQ(each(lost[0]["actions"], "event_ids"), json(R"([["e2"], ["e3"]])"));
  const Json replay = must(replay_in_v1(records));
  EXPECT_EQ(each(replay["steps"][2]["tool_calls"], "tool_call_id"), json(R"(["lost"])"));
}

TEST(AtifEvents, StillKnowTheAgentAfterAFreshStart) {
  const Records records =
      consolidated({named, says("user", "a"), R"("branch": {}, )" + says("user", "b")});
  EXPECT_EQ(held_by(records, "trajectory")[0]["agent"]["name"], "a");
  EXPECT_EQ(each(held_by(records, "step", "t#rewind-1"), "step_id"), json("[1]"));
}

TEST(AtifEvents, PlaceASubagentAndAForkBeneathTheirParent) {
  const Records records = consolidated(
      {R"("of": "u", "trajectory": {"parent_trajectory_id": "t", "parent_action_id": "c"})",
       says("user", "a"), calls("c"), R"("of": "u", )" + says("user", "b"),
       R"("of": "v", "trajectory": {"parent_trajectory_id": "t", "parent_event_id": "e2",
                                    "parent_steps_excluded": true})",
       R"("of": "v", )" + says("user", "c")});
  const Json subagent = held_by(records, "trajectory", "u")[0];
  EXPECT_EQ(subagent["ancestor_trajectory_ids"], json(R"(["t"])"));
  EXPECT_EQ(subagent["parent_step_id"], 2);
  EXPECT_EQ(each(held_by(records, "step", "u"), "step_id"), json("[1]"));
  EXPECT_EQ(each(held_by(records, "step", "v"), "step_id"), json("[2]"));
}

TEST(AtifEvents, RefuseARingAndTooManyCopies) {
  EXPECT_TRUE(error_of(consolidate(stream_of({R"("trajectory": {"parent_trajectory_id": "t"})"})))
                  .contains("in a ring"));
  Strings events{fmt::format(R"("trajectory": {{"notes": "{}"}})", std::string(mebibyte, 'n'))};
  for (int i = 0; i < 300; ++i) events.push_back(back_to("e1") + ", " + says("agent", "Again."));
  EXPECT_TRUE(error_of(consolidate(stream_of(events))).contains("repeat more than 256 MiB"));
}

TEST(AtifEvents, ReplayAsOneListInOrderOfTime) {
  const Json replay = must(replay_in_v1(
      consolidated({named, says("user", "Go."),
                    R"("step": {"source": "agent", "content": [{"reasoning": {"text": "Hm."}},
          {"source": {"media_type": "image/png"}}], "metrics": {"input_tokens": 9,
          "cache_read_tokens": 4, "output_tokens": 2, "cost_usd": 0.5}})",
                    calls("c"), R"("of": "u", )" + says("user", "Help."),
                    gives("c", "no", R"(, "errored": true)"), says("agent", "Done.")})));
  EXPECT_EQ(v1_problems(replay), Strings());
  EXPECT_EQ(each(replay["steps"], "message"), json(R"x(["Go.", "(image)", "Help.", "Done."])x"));
  EXPECT_EQ(each(each(replay["steps"], "extra"), "conversation"), json("[1, 1, 2, 1]"));
  const Json& reply = replay["steps"][1];
  EXPECT_EQ(reply["reasoning_content"], "Hm.");
  EXPECT_EQ(reply["model_name"], "m");
  EXPECT_EQ(reply["metrics"], json(R"({"prompt_tokens": 9, "completion_tokens": 2,
    "cached_tokens": 4, "cost_usd": 0.5, "extra": {"cache_creation_input_tokens": 0}})"));
  EXPECT_EQ(reply["observation"]["results"],
            json(R"([{"source_call_id": "c", "content": "no", "extra": {"is_error": true}}])"));
  EXPECT_TRUE(error_of(replay_in_v1(consolidated({named}))).contains("has no step"));
}

}  // namespace
}  // namespace proctor::atif
