#include "atif/v2_turns.hpp"

#include <utility>

#include "atif/v2_merging.hpp"

namespace proctor::atif {
namespace {

const Json& time_in(const Json& slice, const char* field, const Json& event) {
  return slice.contains(field) ? slice[field] : event["timestamp"];
}

Json without(Json object, std::initializer_list<const char*> fields) {
  for (const char* field : fields) object.erase(field);
  return object;
}

void note_event(Json& step_or_action, const Json& event) {
  Json& ids = step_or_action["event_ids"];
  if (ids.empty() || ids.back() != event["event_id"]) ids.push_back(event["event_id"]);
}

bool is_only_usage(const Json& slice) {
  return slice.size() > 1 &&
         slice.size() == 1 + slice.count("metrics") + slice.count("stop_reason");
}

}  // namespace

std::size_t Turns::add(const Json& event) {
  const std::size_t step = place(event);
  events_[text_member(event, "event_id")] = step == 0 ? steps_.size() : step;
  return std::exchange(copied_, 0);
}

Turns Turns::branch() const {
  Turns copy = *this;
  copy.header_ = Json::object();
  if (header_.contains("agent")) copy.header_["agent"] = header_["agent"];
  return copy;
}

std::size_t Turns::cost_of_branch() const {
  constexpr std::size_t cost_of_entry = 16;
  return bytes_in(header_) + (cost_of_entry * (events_.size() + actions_.size()));
}

std::size_t Turns::step_of_event(const std::string& id) const {
  const auto found = events_.find(id);
  return found == events_.end() ? 0 : found->second;
}

std::size_t Turns::step_of_action(const std::string& id) const {
  const auto found = actions_.find(id);
  return found == actions_.end() ? 0 : found->second.step;
}

Json& Turns::edit(std::size_t step) {
  std::shared_ptr<Json>& held = steps_.at(step - 1);
  if (held.use_count() > 1) {
    copied_ += bytes_in(*held);
    held = std::make_shared<Json>(*held);
  }
  return *held;
}

std::size_t Turns::open_step() {
  steps_.push_back(std::make_shared<Json>(Json::object()));
  return steps_.size();
}

std::size_t Turns::place(const Json& event) {
  if (event.contains("trajectory")) {
    merge_object("trajectory patch", header_, event["trajectory"]);
    return 0;
  }
  const Json& action = member(event, "action");
  if (const std::size_t owner = step_of_action(text_member(action, "action_id"))) {
    add_action(owner, action, event);
    if (owner == steps_.size() && state_ != State::idle) state_ = State::observed;
    return owner;
  }
  const bool is_reply = !action.is_null() || event["step"]["source"] == "agent";
  const std::size_t step = is_reply ? place_reply(event) : place_message(event["step"]);
  if (step != 0) add_to_step(step, event);
  return step;
}

std::size_t Turns::place_message(const Json& slice) {
  state_ = State::idle;
  const auto is_compaction = [](const Json& step) {
    return step["source"] == "system" && step.contains("compaction");
  };
  // A client may give the boundary first, and then the summary.
  const bool is_summary = !steps_.empty() && is_compaction(slice) &&
                          is_compaction(*steps_.back()) &&
                          !member(*steps_.back(), "compaction").contains("summary");
  return is_summary ? steps_.size() : open_step();
}

std::size_t Turns::place_reply(const Json& event) {
  const std::string response = text_member(event, "response_id");
  if (const auto known = responses_.find(response); known != responses_.end()) return known->second;
  if (is_only_usage(member(event, "step"))) {
    // Usage that names a new response comes ahead of it, and is not the last one's.
    const bool is_late =
        response.empty() ||
        (last_reply_ != 0 && !member(*steps_[last_reply_ - 1], "metrics").contains("response_id"));
    if (is_late) return last_reply_;
  } else if (continues_reply(event)) {
    return last_reply_;
  }
  state_ = State::generating;
  return last_reply_ = open_step();
}

bool Turns::continues_reply(const Json& event) const {
  if (state_ == State::idle || event.contains("response_id")) return false;
  const Json& reply = *steps_.back();
  if (state_ == State::generating) return !reply.contains("stop_reason");
  const auto is_pending = [](const Json& action) { return !action.contains("end_time"); };
  return event.contains("action") && std::ranges::any_of(list_member(reply, "actions"), is_pending);
}

void Turns::add_to_step(std::size_t step, const Json& event) {
  Json slice = member(event, "step");
  if (event.contains("action")) {
    const Json& action = event["action"];
    slice = {{"source", "agent"}, {"actions", Json::array({action})}};
    if (!marked_actions_.contains(text_member(action, "action_id")))
      slice["content"].push_back({{"action_id", action["action_id"]}});
  }
  if (slice["source"] == "agent" && event.contains("response_id")) {
    responses_.emplace(text_member(event, "response_id"), step);
    slice["metrics"].emplace("response_id", event["response_id"]);
  }
  if (slice.contains("compaction")) resolve_range(slice["compaction"]);
  for (const Json& part : list_member(slice, "content"))
    marked_actions_.insert(text_member(part, "action_id"));

  Json& known = edit(step);
  merge_object("step", known, without(slice, {"actions", "start_time", "end_time"}));
  note_event(known, event);
  keep_earliest(known, "start_time", time_in(slice, "start_time", event));
  keep_latest(known, "end_time", time_in(slice, "end_time", event));
  for (const Json& action : list_member(slice, "actions")) add_action(step, action, event);
}

void Turns::add_action(std::size_t step, const Json& action, const Json& event) {
  const auto [entry, is_new] = actions_.try_emplace(text_member(action, "action_id"));
  if (is_new) entry->second = {.step = step, .index = member(edit(step), "actions").size()};
  Json& owner = edit(entry->second.step);
  Json& known = owner["actions"][entry->second.index];
  const bool had_erred = member(known, "errored") == true;
  merge_object("action", known, without(action, {"end_time"}));
  if (had_erred) known["errored"] = true;
  // A stream that was joined late has results whose calls it never saw.
  known.emplace("name", "unknown");
  note_event(known, event);
  if (!action.contains("end_time") && !action.contains("output")) return;
  keep_latest(known, "end_time", time_in(action, "end_time", event));
  keep_latest(owner, "end_time", known["end_time"]);
}

void Turns::resolve_range(Json& compaction) const {
  for (const std::string end : {"start", "end"}) {
    const auto found = events_.find(text_member(compaction, "event_id_" + end));
    if (found != events_.end())
      compaction["step_id_" + end] = std::max<std::size_t>(found->second, 1);
  }
}

}  // namespace proctor::atif
