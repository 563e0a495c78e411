#include "atif/v2_document.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

namespace proctor::atif {
namespace {

// The rules that tie records to one another. Each record that it gets is sound in itself.
class DocumentChecker {
 public:
  explicit DocumentChecker(Findings& findings) : findings_(findings) {}

  void add(Json record, const std::string& path) {
    const std::string type = text_member(record, "type");
    if (type == "meta") {
      add_meta(std::move(record), path);
      return;
    }
    if (records_.empty()) supply_meta(type, path);
    const bool fits = type == "extension" || (type == "event") == holds_events(records_);
    expect(fits, path,
           fmt::format(R"(is of the type "{}", which has no place among {})", type,
                       text_member(records_[0]["meta"], "document_type")));
    if (!fits) return;
    if (type == "event") check_event(record, path);
    if (type == "session") check_session(record, path);
    if (type == "trajectory") check_trajectory(record, path);
    if (type == "step") check_step(record, path);
    records_.push_back(std::move(record));
  }

  Records finish() {
    expect(!records_.empty(), "the file", "has no record of ATIF");
    for (const auto& [id, seen] : trajectories_) {
      expect(seen.declared_steps.is_null() || seen.declared_steps == seen.steps,
             seen.path + ".trajectory.step_count", fmt::format("must be {}", seen.steps));
    }
    return std::move(records_);
  }

 private:
  struct Seen {
    std::string path;
    Json declared_steps;
    std::uint64_t next_step = 0;  // 0 if it may start anywhere
    std::size_t steps = 0;
    std::set<std::string> actions;
  };

  void expect(bool holds, const std::string& path, std::string_view otherwise) {
    findings_.problems.expect(holds, path, otherwise);
  }

  void add_meta(Json record, const std::string& path) {
    if (records_.empty()) {
      records_.push_back(std::move(record));
    } else if (holds_events(records_) && record["meta"]["document_type"] == "events") {
      // Streams that were joined end to end.
      findings_.prefer(false, path, "is a second meta record", "passed over");
    } else {
      expect(false, path, "is a second meta record");
    }
  }

  void supply_meta(const std::string& type, const std::string& path) {
    constexpr const char* rule = R"(must be of the type "meta", as it comes first)";
    findings_.prefer(type != "event", path, rule, "read as events");
    expect(type == "event", path, rule);
    records_.push_back({{"type", "meta"},
                        {"meta",
                         {{"schema_version", "ATIF-v2.0"},
                          {"document_type", type == "event" ? "events" : "trajectories"}}}});
  }

  void check_event(const Json& record, const std::string& path) {
    const Json& event = record["event"];
    std::set<std::string>& earlier = events_[text_member(record, "trajectory_id")];
    const std::string after = text_member(member(event, "branch"), "after_event_id");
    findings_.prefer(after.empty() || earlier.contains(after),
                     path + ".event.branch.after_event_id",
                     "names no earlier event of its trajectory", "read as no branch");
    earlier.insert(text_member(event, "event_id"));
  }

  void check_session(const Json& record, const std::string& path) {
    expect(!begun_sessions_.contains(text_member(record, "session_id")), path,
           "must come before the trajectories of its session");
  }

  void check_trajectory(const Json& record, const std::string& path) {
    const Json& trajectory = record["trajectory"];
    const bool is_delta = member(trajectory, "parent_steps_excluded") == true;
    expect(!is_delta || trajectories_.contains(text_member(trajectory, "parent_trajectory_id")),
           path + ".trajectory.parent_trajectory_id",
           "must name an earlier trajectory, since its steps are excluded");
    expect(member(trajectory, "step_count") != 0 || !trajectory.contains("first_step_id"),
           path + ".trajectory.first_step_id", "cannot go with a step_count of 0");
    const Json& environments = list_member(trajectory, "environments");
    expect(
        environments.size() < 2 ||
            std::ranges::all_of(environments, [](const Json& it) { return it.contains("name"); }),
        path + ".trajectory.environments", "must each have a name, since there are several");
    begun_sessions_.insert(text_member(record, "session_id"));
    Seen seen{.path = path,
              .declared_steps = member(trajectory, "step_count"),
              .next_step = trajectory.value<std::uint64_t>("first_step_id", is_delta ? 0 : 1)};
    expect(trajectories_.emplace(text_member(record, "trajectory_id"), std::move(seen)).second,
           path + ".trajectory_id", "is that of an earlier trajectory");
  }

  void check_step(const Json& record, const std::string& path) {
    const auto found = trajectories_.find(text_member(record, "trajectory_id"));
    expect(found != trajectories_.end(), path + ".trajectory_id", "names no earlier trajectory");
    if (found == trajectories_.end()) return;
    Seen& seen = found->second;
    const std::uint64_t number = record["step"]["step_id"];
    expect(seen.next_step == 0 || number == seen.next_step, path + ".step.step_id",
           fmt::format("must be {}", seen.next_step));
    seen.next_step = number + 1;
    ++seen.steps;
    for (const Json& action : list_member(record["step"], "actions")) {
      expect(seen.actions.insert(text_member(action, "action_id")).second, path + ".step.actions",
             "has an action_id that its trajectory has used before");
    }
  }

  Findings& findings_;
  Records records_;
  std::map<std::string, std::set<std::string>> events_;  // by trajectory
  std::set<std::string> begun_sessions_;
  std::map<std::string, Seen> trajectories_;
};

}  // namespace

bool is_v2(std::string_view text) {
  text = trim(text);
  const Json first = parse_json(text.substr(0, text.find('\n'))).value_or(Json());
  return has_field(first, "type") && !has_field(first, "steps");
}

Document read_document(std::string_view text, Strictness strictness) {
  Findings of_records{.strictness = strictness};
  Findings of_whole{.strictness = strictness};
  DocumentChecker checker(of_whole);
  bool is_stream = false;
  for (int number = 1; !trim(text).empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (trim(line).empty()) continue;
    const std::string place = fmt::format("line {}:", number);
    Result<Json> record = parse_json(line);
    if (!record) {
      // The agent may have died as it wrote.
      const bool is_torn = is_stream && trim(text).empty();
      of_records.prefer(!is_torn, place, record.error().cause, "passed over, as the last line");
      of_records.problems.expect(is_torn, place, record.error().cause);
    } else if (!is_record_type(text_member(*record, "type"))) {
      of_records.prefer(false, place, "$.type is no type of record in ATIF v2.0", "passed over");
    } else {
      is_stream = is_stream || (*record)["type"] == "event";
      check_record(*record, place + " $", of_records);
      if (of_records.problems.empty()) checker.add(std::move(*record), place + " $");
    }
  }
  Document document{.records = checker.finish(), .notes = of_records.notes.take()};
  // Without a damaged record, the others would seem not to fit together.
  document.problems = (of_records.problems.empty() ? of_whole : of_records).problems.take();
  std::ranges::move(of_whole.notes.take(), std::back_inserter(document.notes));
  return document;
}

bool holds_events(const Records& records) {
  return records.at(0)["meta"]["document_type"] == "events";
}

}  // namespace proctor::atif
