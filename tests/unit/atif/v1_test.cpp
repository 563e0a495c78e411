#include "atif/atif.hpp"
#include "atif/v1_validation.hpp"
#include "record/trajectory.hpp"
#include "support.hpp"

namespace proctor::atif {
namespace {

constexpr const char* full_trajectory = R"({
  "schema_version": "ATIF-v1.8", "agent": {"name": "a", "version": "1", "model_name": null},
  "steps": [
    {"step_id": 1, "source": "user", "timestamp": "2026-12-01T10:00:00.5+01:00", "message": [
      {"type": "text", "text": "Listen."},
      {"type": "audio", "source": {"media_type": "audio/ogg", "path": "a.ogg", "duration_sec": 2}}]},
    {"step_id": 2, "source": "agent", "message": "", "metrics": {"prompt_tokens": 3},
     "tool_calls": [{"tool_call_id": "c", "function_name": "ask", "arguments": {}}],
     "observation": {"results": [
       {"source_call_id": "c", "subagent_trajectory_ref": [{"trajectory_id": "inner"}]}]}}],
  "subagent_trajectories": [
    {"schema_version": "ATIF-v1.7", "trajectory_id": "inner", "agent": {"name": "b", "version": "1"},
     "steps": [{"step_id": 1, "source": "system", "message": "Go."}]}]})";

std::string problems_after(const std::string& pointer, const Json& value) {
  Json trajectory = must(parse_json(full_trajectory));
  trajectory[Json::json_pointer(pointer)] = value;
  return join(v1_problems(trajectory), "\n");
}

TEST(AtifV1, NamesEachBreach) {
  EXPECT_EQ(problems_after("/notes", "Fine."), "");
  const std::vector<std::tuple<std::string, Json, std::string>> breaches{
      {"/agent", nullptr, "$.agent is missing"},
      {"/agent/version", "", "$.agent.version must be text that is not empty"},
      {"/schema_version", "ATIF-v1.9", "must be from ATIF-v1.0 to ATIF-v1.8"},
      {"/schema_version", "ATIF-v1.7", "$.steps[0].message[1] is audio, which needs ATIF-v1.8"},
      {"/schema_version", "ATIF-v1.6", "$.session_id is required before"},
      {"/schema_version", "ATIF-v1.6", "$.subagent_trajectories needs ATIF-v1.7"},
      {"/steps", Json::array(), "$.steps is empty"},
      {"/steps/1", 7, "$.steps must be a list of objects"},
      {"/steps/1/step_id", 3, "$.steps[1].step_id must be 2"},
      {"/steps/1/source", "user", "$.steps[1].metrics is only for the agent's steps"},
      {"/steps/1/llm_call_count", 0, "cannot go with an llm_call_count of 0"},
      {"/steps/1/metrics/prompt_tokens", -1, "must be a whole number, zero or more"},
      {"/steps/1/tool_calls/0/tool_call_id", "d", "names no tool call of this step"},
      {"/steps/1/mood", "good", "$.steps[1].mood is no field of ATIF"},
      {"/steps/0/timestamp", "2026-13-01", "must be a time in ISO 8601"},
      {"/steps/0/message/0/type", "image", "must have `source` and no `text`"},
      {"/steps/0/message/1/type", "image", "media_type must be image/"},
      {"/subagent_trajectories/0/trajectory_id", "other", "the trajectory_id of one of"},
      {"/subagent_trajectories/0/trajectory_id", nullptr, "a trajectory_id of its own"},
      {"/subagent_trajectories/0/steps/0/step_id", 0,
       "$.subagent_trajectories[0].steps[0].step_id"}};
  for (const auto& [pointer, value, why] : breaches)
    EXPECT_TRUE(problems_after(pointer, value).contains(why)) << problems_after(pointer, value);
}

TEST(AtifV1, NamesWhatIsNoTrajectoryAtAll) {
  EXPECT_EQ(problems_in("[]"), Strings{"$ must be an object"});
  EXPECT_TRUE(problems_in("{\n,").at(0).starts_with("line 2"));
}

TEST(AtifV1, PassesWhatProctorWrites) {
  Trajectory trajectory;
  trajectory.add({.source = TrajectoryStep::Source::user, .text = "Mend it."});
  trajectory.add({.reasoning = "First look.",
                  .calls = {{.id = "1", .name = "patch", .input = "free text"}},
                  .results = {{.call_id = "1", .failed = true}, {.call_id = "of another step"}},
                  .model = "m",
                  .usage = Usage{.calls = 1, .input = 2, .cache_write = 3, .output = 4},
                  .usd = 0.5});
  EXPECT_EQ(v1_problems(trajectory.atif({.name = "a"})), Strings());
}

}  // namespace
}  // namespace proctor::atif
