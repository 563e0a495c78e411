#include "atif/v2_consolidation.hpp"

#include "atif/v2_lineage.hpp"
#include "atif/v2_merging.hpp"
#include "atif/v2_totals.hpp"
#include "base/time.hpp"

namespace proctor::atif {
namespace {

Json only(const Json& object, std::initializer_list<const char*> fields) {
  Json kept = Json::object();
  for (const char* field : fields) {
    if (object.contains(field)) kept[field] = object[field];
  }
  return kept;
}

Json preview_of(const Json& header) {
  Json preview = only(
      header, {"parent_trajectory_id", "parent_reason", "parent_step_id", "parent_steps_excluded",
               "title", "status", "step_count", "first_step_id", "start_time", "end_time", "tags"});
  const Json& agent = header["agent"];
  preview["agent"] = only(agent, {"name", "role"});
  if (agent.contains("model")) preview["agent"]["model"] = only(agent["model"], {"name"});
  return preview;
}

const char* status_after(const Turns::Steps& steps) {
  const std::string reason = steps.empty() ? "" : text_member(*steps.back(), "stop_reason");
  if (reason == "completed") return "completed";
  if (reason == "cancelled") return "cancelled";
  return reason == "errored" || reason == "timed_out" || reason == "refused" ? "failed" : "running";
}

std::optional<Moment> start_of(const Strand& strand) {
  for (const auto& step : strand.steps) {
    if (!step->contains("original_trajectory_id"))
      return parse_moment(text_member(*step, "start_time"));
  }
  return std::nullopt;
}

void shift_step_id(Json& object, const char* field, std::size_t by) {
  if (object.contains(field)) object[field] = object[field].get<std::size_t>() + by;
}

class Consolidator {
 public:
  Result<Records> run(const Records& input) {
    for (const Json& record : input) {
      if (record["type"] == "event") sort_event(record);
    }
    for (const std::string& id : order_) TRY(add_strands(id));
    for (const std::string& id : order_) link_to_parent(id);
    for (Member& it : members_) {
      if (!it.has_parent) TRY(write_family(it, {}));
    }
    if (previews_.size() < members_.size()) return lineage_too_deep();
    return document_like(input);
  }

 private:
  struct Stream {
    std::string session;
    std::vector<const Json*> events;
    Turns trunk;
    std::size_t member = 0;
    std::size_t steps_before = 0;  // its parent's, if its own events leave those out
  };

  struct Member {
    Strand strand;
    Stream* stream = nullptr;
    bool has_parent = false;  // in this document
    std::vector<std::size_t> children;
  };

  struct Session {
    Json header = Json::object();
    std::vector<const Json*> own_steps;
  };

  void sort_event(const Json& record) {
    const Json& event = record["event"];
    const std::string session = text_member(record, "session_id");
    if (!session.empty()) sessions_.try_emplace(session);
    if (event.contains("session")) {
      merge_object("session patch", sessions_[session].header, event["session"]);
      return;
    }
    const auto [stream, is_new] = streams_.try_emplace(text_member(record, "trajectory_id"));
    if (is_new) order_.push_back(stream->first);
    if (stream->second.session.empty()) stream->second.session = session;
    stream->second.events.push_back(&event);
  }

  Result<> add_strands(const std::string& id) {
    Stream& stream = streams_.at(id);
    Lineage lineage = TRY(lineage_of(id, stream.events, allowance_));
    stream.trunk = std::move(lineage.trunk);
    stream.member = members_.size();
    std::map<std::string, std::size_t> places;
    for (Strand& strand : lineage.strands) {
      const bool is_branch = !places.empty();
      if (is_branch) {
        const std::string parent = text_member(strand.header, "parent_trajectory_id");
        members_[places.at(parent)].children.push_back(members_.size());
      }
      places.emplace(strand.id, members_.size());
      members_.push_back({.strand = std::move(strand), .stream = &stream, .has_parent = is_branch});
    }
    return {};
  }

  // For a subagent or a fork, whose own events name its parent.
  void link_to_parent(const std::string& id) {
    Member& child = members_[streams_.at(id).member];
    Json& header = child.strand.header;
    const auto parent = streams_.find(text_member(header, "parent_trajectory_id"));
    if (parent == streams_.end()) {
      header.erase("parent_steps_excluded");
      return;
    }
    child.has_parent = true;
    members_[parent->second.member].children.push_back(streams_.at(id).member);
    const Turns& trunk = parent->second.trunk;
    std::size_t step = trunk.step_of_action(text_member(header, "parent_action_id"));
    if (step == 0) step = trunk.step_of_event(text_member(header, "parent_event_id"));
    if (step != 0) header["parent_step_id"] = step;
  }

  [[nodiscard]] static Json record_of(const Member& it, const char* type, Json payload) {
    Json record{{"type", type}, {"trajectory_id", it.strand.id}};
    record[type] = std::move(payload);
    if (!it.stream->session.empty()) record["session_id"] = it.stream->session;
    return record;
  }

  Result<> write_family(Member& it, Strings ancestors) {
    Json& header = it.strand.header;
    if (!it.has_parent && header.contains("parent_trajectory_id"))
      ancestors.push_back(text_member(header, "parent_trajectory_id"));
    if (ancestors.size() > deepest_lineage) return lineage_too_deep();
    header.update({{"ancestor_trajectory_ids", ancestors}, {"trajectory_depth", ancestors.size()}});
    TRY(allowance_.spend(bytes_in(header["ancestor_trajectory_ids"])));
    std::ranges::stable_sort(it.children, {},
                             [&](std::size_t child) { return start_of(members_[child].strand); });
    for (const std::size_t child : it.children)
      header["child_trajectory_ids"].push_back(members_[child].strand.id);
    write_trajectory_of(it);
    ancestors.push_back(it.strand.id);
    for (const std::size_t child : it.children) {
      number_after(it, members_[child]);
      TRY(write_family(members_[child], ancestors));
    }
    return {};
  }

  static void number_after(const Member& parent, Member& child) {
    Json& header = child.strand.header;
    shift_step_id(header, "parent_step_id", parent.stream->steps_before);
    if (child.stream != parent.stream && member(header, "parent_steps_excluded") == true)
      child.stream->steps_before = header.value("parent_step_id", std::size_t{0});
  }

  void write_trajectory_of(Member& it) {
    Json& header = it.strand.header;
    std::vector<const Json*> steps;
    for (const auto& step : it.strand.steps) steps.push_back(step.get());
    if (steps.empty()) {
      for (const Json* event : it.stream->events) {
        keep_earliest(header, "start_time", (*event)["timestamp"]);
        keep_latest(header, "end_time", (*event)["timestamp"]);
      }
    }
    add_totals(header, steps);
    header.emplace("status", status_after(it.strand.steps));
    header["step_count"] = steps.size();
    std::size_t number = it.stream->steps_before + it.strand.steps_left_out + 1;
    if (!steps.empty()) header["first_step_id"] = number;
    previews_.push_back(record_of(it, "trajectory", preview_of(header)));
    body_.push_back(record_of(it, "trajectory", header));
    for (const Json* step : steps) {
      Json& written = body_.emplace_back(record_of(it, "step", *step))["step"];
      written["step_id"] = number++;
      if (member(written, "compaction").contains("event_id_start")) {
        for (const char* end : {"step_id_start", "step_id_end"})
          shift_step_id(written["compaction"], end, it.stream->steps_before);
      }
      if (!it.stream->session.empty() && !step->contains("original_trajectory_id"))
        sessions_[it.stream->session].own_steps.push_back(step);
    }
  }

  Records document_like(const Records& input) {
    Records output{input[0]};
    Json manifest{{"trajectories", previews_}};
    for (auto& [id, session] : sessions_) {
      add_totals(session.header, session.own_steps);
      output.push_back({{"type", "session"}, {"session_id", id}, {"session", session.header}});
      manifest["sessions"].push_back(output.back());
    }
    output[0]["meta"].update(
        {{"document_type", "trajectories"}, {"create_time", utc_now()}, {"manifest", manifest}});
    std::ranges::move(body_, std::back_inserter(output));
    std::ranges::copy_if(input, std::back_inserter(output),
                         [](const Json& record) { return record["type"] == "extension"; });
    return output;
  }

  std::map<std::string, Stream> streams_;
  Strings order_;
  std::map<std::string, Session> sessions_;
  std::vector<Member> members_;
  CopyAllowance allowance_;
  Records previews_;
  Records body_;
};

}  // namespace

Result<Records> consolidate(const Records& events) { return Consolidator().run(events); }

}  // namespace proctor::atif
