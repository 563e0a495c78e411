#pragma once

#include <fmt/format.h>

#include "atif/atif.hpp"
#include "atif/v2_consolidation.hpp"
#include "support.hpp"

namespace proctor::atif {

inline Json json(std::string_view text) { return must(parse_json(text)); }

inline std::string as_lines(const Records& records) {
  std::string text;
  for (const Json& record : records) text += json_line(record) + "\n";
  return text;
}

// Events e1, e2 and so on, a second apart, each from the text of its own fields. One is of the
// trajectory "t" unless it has an "of".
inline Records stream_of(const Strings& events) {
  Records records{json(
      R"({"type": "meta", "meta": {"schema_version": "ATIF-v2.0", "document_type": "events"}})")};
  for (const std::string& fields : events) {
    Json event = json("{" + fields + "}");
    const std::string trajectory = event.value("of", "t");
    event.erase("of");
    event.emplace("event_id", fmt::format("e{}", records.size()));
    event["timestamp"] = fmt::format("2026-12-01T10:00:{:02}Z", records.size() % 60);
    records.push_back(
        {{"type", "event"}, {"session_id", "s"}, {"trajectory_id", trajectory}, {"event", event}});
  }
  return records;
}

inline std::string says(std::string_view source, std::string_view text,
                        std::string_view more = "") {
  return fmt::format(R"("step": {{"source": "{}", "content": [{{"text": "{}"}}]{}}})", source, text,
                     more);
}

inline std::string calls(std::string_view id) {
  return fmt::format(R"("action": {{"action_id": "{}", "name": "sh"}})", id);
}

inline std::string gives(std::string_view id, std::string_view text, std::string_view more = "") {
  return fmt::format(R"("action": {{"action_id": "{}", "output": [{{"text": "{}"}}]{}}})", id, text,
                     more);
}

inline std::string back_to(std::string_view event) {
  return fmt::format(R"("branch": {{"after_event_id": "{}"}})", event);
}

// Both the events and what they become must be valid.
inline Records consolidated(const Strings& events) {
  const Records stream = stream_of(events);
  EXPECT_EQ(problems_in(as_lines(stream)), Strings());
  Records records = must(consolidate(stream));
  EXPECT_EQ(problems_in(as_lines(records)), Strings());
  return records;
}

// What the records of one type hold, for one trajectory.
inline Json held_by(const Records& records, const char* type, std::string_view trajectory = "t") {
  Json list = Json::array();
  for (const Json& record : records) {
    if (record["type"] == type && text_member(record, "trajectory_id") == trajectory)
      list.push_back(record[type]);
  }
  return list;
}

inline Json each(const Json& list, const char* field) {
  Json values = Json::array();
  for (const Json& entry : list) values.push_back(member(entry, field));
  return values;
}

}  // namespace proctor::atif
