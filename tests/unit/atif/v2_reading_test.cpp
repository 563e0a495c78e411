#include "v2_support.hpp"

namespace proctor::atif {
namespace {

constexpr const char* sound_trajectories = R"([
  {"type": "meta", "meta": {"schema_version": "ATIF-v2.0", "document_type": "trajectories",
   "manifest": {"trajectories": [{"type": "trajectory", "trajectory_id": "t", "trajectory": {}}]}}},
  {"type": "trajectory", "session_id": "s", "trajectory_id": "t",
   "trajectory": {"agent": {"name": "a"}, "step_count": 2, "environments": [{}]}},
  {"type": "step", "trajectory_id": "t", "step": {"step_id": 1, "source": "user", "content": [
    {"type": "document", "source": {"media_type": "text/plain"},
     "truncated_fields": {"text": {"strategy": "head"}}}]}},
  {"type": "step", "trajectory_id": "t", "step": {"step_id": 2.0, "source": "agent",
   "start_time": "2028-02-29T10:00:00.5+01:00", "extensions": {"org.example": {}},
   "metrics": {"input_tokens": 5, "cache_read_tokens": 3, "output_tokens": 2},
   "actions": [{"action_id": "c", "name": "sh",
                "canonical": {"type": "file_read", "file_read": {"path": "a"}}}]}},
  {"type": "trajectory", "trajectory_id": "u",
   "trajectory": {"agent": {"name": "a"}, "parent_trajectory_id": "t", "parent_steps_excluded": true}},
  {"type": "step", "trajectory_id": "u", "step": {"step_id": 3, "source": "user"}}])";

using Breach = std::tuple<std::string, Json, std::string>;

// A value of null takes the field away.
std::string changed(Json records, const std::string& pointer, const Json& value) {
  const Json::json_pointer place(pointer);
  records[place] = value;
  if (value.is_null()) records[place.parent_pointer()].erase(place.back());
  return as_lines(records);
}

void expect_named(const Json& records, const std::vector<Breach>& breaches) {
  EXPECT_EQ(problems_in(as_lines(records)), Strings());
  for (const auto& [pointer, value, why] : breaches) {
    const std::string problems = join(problems_in(changed(records, pointer, value)), "\n");
    EXPECT_TRUE(problems.contains(why)) << pointer << ": " << problems;
  }
}

TEST(AtifV2, NamesEachBreachOfARecord) {
  expect_named(
      json(sound_trajectories),
      {{"/0/meta/schema_version", "ATIF-v1.8", R"(line 1: $.meta.schema_version must be "ATIF-v2)"},
       {"/0/meta/schema_version", "ATIF-v2.1", "is later than ATIF-v2.0"},
       {"/0/meta/manifest/trajectories/0/type", "step", R"(type must be "trajectory")"},
       {"/1/trajectory/agent", nullptr, "line 2: $.trajectory.agent is missing"},
       {"/2/type", "thought", "line 3: $.type is no type of record"},
       {"/2/step/content/0/type", nullptr, "content[0].type is missing"},
       {"/2/step/content/0/type", "text", R"(type must be "document")"},
       {"/2/step/content/0/text", "Hi.", "may have only one of: source, text"},
       {"/2/step/content/0/source/digest", "urn:sha256:AB", "64 lower-case"},
       {"/2/step/content/0/truncated_fields/text/strategy", "all", "[text].strategy must be"},
       {"/3/step/step_id", "2", "must be a whole number, one or more"},
       {"/3/step/mood", "good", "$.step.mood is no field of ATIF v2.0"},
       {"/3/step/start_time", "2027-02-29T10:00:00Z", "must be a time in RFC 3339"},
       {"/3/step/start_time", "2028-02-29T10:00:00", "must be a time in RFC 3339"},
       {"/3/step/extensions/org.example", 1, "must be an object of objects"},
       {"/3/step/metrics/cache_write_tokens", 3, "input_tokens must include"},
       {"/3/step/metrics/reasoning_tokens", 3, "output_tokens must include"},
       {"/3/step/actions/0/executor", "moon", R"(must be "client")"},
       {"/3/step/actions/0/canonical/file_read/path", nullptr, "file_read.path is missing"},
       {"/3/step/actions/0/canonical/file_read", nullptr, "has nothing that says what it is"}});
}

TEST(AtifV2, NamesRecordsThatDoNotFitTogether) {
  const Json records = json(sound_trajectories);
  expect_named(
      records,
      {{"/0", records[1], R"(line 1: $ must be of the type "meta")"},
       {"/6", records[0], "line 7: $ is a second meta record"},
       {"/6", stream_of({says("user", "Hi.")})[1], "has no place among trajectories"},
       {"/6", json(R"({"type": "session", "session_id": "s", "session": {}})"), "must come before"},
       {"/1/trajectory/step_count", 3, "line 2: $.trajectory.step_count must be 2"},
       {"/1/trajectory/first_step_id", 4, "line 3: $.step.step_id must be 4"},
       {"/1/trajectory/environments/1", Json::object(), "must each have a name"},
       {"/2/trajectory_id", "u", "names no earlier trajectory"},
       {"/2/step/actions", records[3]["step"]["actions"], "has used before"},
       {"/3/step/step_id", 3, "line 4: $.step.step_id must be 2"},
       {"/4/trajectory_id", "t", "is that of an earlier trajectory"},
       {"/4/trajectory/parent_trajectory_id", "v", "must name an earlier trajectory"},
       {"/4/trajectory/parent_steps_excluded", false, "line 6: $.step.step_id must be 1"}});
}

TEST(AtifV2, LetsAnEventGivePartOfAThing) {
  expect_named(stream_of({R"("trajectory": {"agent": {"version": "1"}})",
                          gives("c", "ok", R"(, "canonical": {"shell_command": {"exit_code": 0}})"),
                          back_to("e1")}),
               {{"/1/event/trajectory/step_count", 1, "step_count is no field"},
                {"/1/event/step", {{"source", "user"}}, "must have one of session, trajectory"},
                {"/1/event/timestamp", nullptr, "timestamp is missing"},
                {"/1/trajectory_id", nullptr, "$.trajectory_id is missing"},
                {"/2/event/branch", Json::object(), "may go only with a step"},
                {"/3/event/branch/after_event_id", "e3", "names no earlier event"},
                {"/3/event/session", Json::object(), "a session_id and no trajectory_id"}});
}

TEST(AtifV2, AReaderBearsWithWhatAValidatorDoesNot) {
  const Records stream = stream_of({says("user", "Hi."), says("agent", "Hello.")});
  const std::string whole = as_lines(stream);
  const std::vector<std::pair<std::string, std::string>> lapses{
      {whole + R"({"type": "event", "eve)", "passed over, as the last line"},
      {whole + as_lines({stream[0]}), "second meta record (passed over)"},
      {whole + R"({"type": "thought"})", "no type of record"},
      {as_lines({stream[1], stream[2]}), "read as events"},
      {changed(stream, "/0/meta/schema_version", "ATIF-v2.3"), "read as that"},
      {changed(stream, "/2/event/step/mood", 1), "mood is no field"},
      {changed(stream, "/2/event/branch/after_event_id", "e9"), "read as no branch"}};
  for (const auto& [text, note] : lapses) {
    EXPECT_EQ(problems_in(text).size(), 1U) << note;
    const Document read = read_document(text, Strictness::of_a_reader);
    ASSERT_EQ(read.problems, Strings()) << note;
    EXPECT_TRUE(join(read.notes, "\n").contains(note)) << join(read.notes, "\n");
    EXPECT_EQ(held_by(must(consolidate(read.records)), "step"),
              held_by(must(consolidate(stream)), "step"));
  }
  const std::string quoted = changed(stream, "/2/event/seq", "12");
  EXPECT_EQ(read_document(quoted, Strictness::of_a_reader).records.at(2)["event"]["seq"], 12);
  // Only the last line can be the one that a crash cut.
  const std::string cut_within = whole + "{\n" + as_lines({stream[2]});
  EXPECT_TRUE(
      read_document(cut_within, Strictness::of_a_reader).problems.at(0).starts_with("line 4"));
}

}  // namespace
}  // namespace proctor::atif
