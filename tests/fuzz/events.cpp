// ATIF v2: whatever a reader takes must become valid v1, and any order of events a valid document.
#include "atif/atif.hpp"
#include "atif/v1_validation.hpp"
#include "atif/v2_consolidation.hpp"
#include "atif/v2_replay.hpp"
#include "fuzzing.hpp"

namespace proctor::atif {
namespace {

void require_a_replay(const Records& trajectories) {
  const Result<Json> replay = replay_in_v1(trajectories);
  REQUIRE(replay ? v1_problems(*replay).empty() : replay.error().kind == Error::Kind::input);
}

void any_text(std::string_view text) {
  const Document document = read_document(text, Strictness::of_a_reader);
  if (!document.problems.empty()) {
    REQUIRE(!read_document(text, Strictness::of_a_validator).problems.empty());
  } else if (!holds_events(document.records)) {
    require_a_replay(document.records);
  } else if (const Result<Records> trajectories = consolidate(document.records)) {
    require_a_replay(*trajectories);
  }
}

// Two bytes make an event: what it is, and what it refers to.
Json event_for(unsigned char what, unsigned char which) {
  const std::string other = std::to_string(which);
  const Json words = Json::array({{{"text", "a"}}});
  Json event;
  switch (what % 8) {
    case 0: event["step"] = {{"source", "user"}, {"content", words}}; break;
    case 1: event["step"] = {{"source", "agent"}, {"content", words}}; break;
    case 2: event["step"] = {{"source", "agent"}, {"stop_reason", "tools"}}; break;
    case 3:
      event["step"] = {{"source", "system"}, {"compaction", {{"event_id_start", other}}}};
      break;
    case 4: event["action"] = {{"action_id", other}, {"name", "run"}}; break;
    case 5: event["action"] = {{"action_id", other}, {"output", words}}; break;
    case 6:
      event["trajectory"] = {{"parent_trajectory_id", std::to_string(which % 4)},
                             {"parent_event_id", std::to_string(which / 4)},
                             {"parent_steps_excluded", which % 3 == 0}};
      break;
    default: event["branch"] = which == 255 ? Json::object() : Json{{"after_event_id", other}};
  }
  if (what / 8 % 2 == 1) event["response_id"] = other;
  return event;
}

void any_order(std::string_view bytes) {
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size() && at < 200; at += 2) {
    const auto what = static_cast<unsigned char>(bytes[at]);
    Json event = event_for(what, static_cast<unsigned char>(bytes[at + 1]));
    event.update({{"event_id", std::to_string(at / 2)}, {"timestamp", "2026-12-01T10:00:00Z"}});
    text += json_line({{"type", "event"},
                       {"trajectory_id", std::to_string(what / 16 % 3)},
                       {"event", event}}) +
            "\n";
  }
  if (text.empty()) return;
  const Document document = read_document(text, Strictness::of_a_reader);
  REQUIRE(document.problems.empty());
  const Result<Records> trajectories = consolidate(document.records);
  REQUIRE(trajectories || trajectories.error().cause.contains("ring"));
  if (!trajectories) return;
  std::string written;
  for (const Json& record : *trajectories) written += json_line(record) + "\n";
  REQUIRE(problems_in(written).empty());
  require_a_replay(*trajectories);
}

}  // namespace

FUZZ_ONE_OF(any_text, any_order)

}  // namespace proctor::atif
