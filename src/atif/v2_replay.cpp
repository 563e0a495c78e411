#include "atif/v2_replay.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "base/time.hpp"
#include "record/trajectory.hpp"

namespace proctor::atif {
namespace {

std::string said_in(const Json& parts) {
  Strings texts;
  for (const Json& part : parts) {
    if (part.contains("text")) texts.push_back(text_member(part, "text"));
    if (part.contains("data")) texts.push_back(json_line(part["data"]));
    if (part.contains("source")) texts.push_back(fmt::format("({})", text_member(part, "type")));
  }
  return join(texts, "\n");
}

std::string thought_in(const Json& parts) {
  Strings texts;
  for (const Json& part : parts) texts.push_back(text_member(member(part, "reasoning"), "text"));
  std::erase(texts, "");
  return join(texts, "\n");
}

std::optional<Usage> usage_in(const Json& metrics) {
  if (!metrics.contains("input_tokens") || !metrics.contains("output_tokens")) return std::nullopt;
  // So that no sum of them overflows.
  const auto tokens = [&](const char* name) {
    return std::clamp<std::int64_t>(integer_member(metrics, name), 0, 1'000'000'000'000);
  };
  Usage usage{.calls = 1,
              .cache_read = tokens("cache_read_tokens"),
              .cache_write = tokens("cache_write_tokens"),
              .output = tokens("output_tokens")};
  usage.input = std::max<std::int64_t>(tokens("input_tokens") - usage.prompt_tokens(), 0);
  return usage;
}

void add_call(TrajectoryStep& step, const Json& action) {
  const std::string id = text_member(action, "action_id");
  const std::string name = text_member(action, "name");
  step.calls.push_back(
      {.id = id, .name = name, .input = action.value("arguments", Json::object())});
  if (!action.contains("output") && !action.contains("errored")) return;
  step.results.push_back({.call_id = id,
                          .name = name,
                          .text = said_in(list_member(action, "output")),
                          .failed = member(action, "errored") == true});
}

TrajectoryStep step_in_v1(const Json& given, const Json& agent) {
  using Source = TrajectoryStep::Source;
  TrajectoryStep step{.time = text_member(given, "start_time")};
  // RFC 3339 allows small letters, and ATIF v1 does not.
  step.time = replace_all(replace_all(step.time, "t", "T"), "z", "Z");
  Strings texts{said_in(list_member(given, "content")),
                text_member(member(given, "compaction"), "summary"), text_member(given, "error")};
  if (given["source"] == "agent") {
    const Json& metrics = member(given, "metrics");
    step.reasoning = thought_in(list_member(given, "content"));
    step.model = text_member(member(given, "model"), "name");
    if (step.model.empty()) step.model = text_member(member(agent, "model"), "name");
    step.usage = usage_in(metrics);
    if (metrics.contains("cost_usd")) step.usd = metrics["cost_usd"].get<double>();
    for (const Json& action : list_member(given, "actions")) add_call(step, action);
  } else {
    step.source = given["source"] == "user" ? Source::user : Source::system;
    for (const Json& action : list_member(given, "actions"))
      texts.push_back(said_in(list_member(action, "output")));
  }
  std::erase(texts, "");
  step.text = join(texts, "\n");
  return step;
}

TrajectoryAuthor author_of(const Json& agent) {
  const auto given = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
  };
  return {.name = text_member(agent, "name"),
          .version = given(text_member(agent, "version")),
          .model = given(text_member(member(agent, "model"), "name"))};
}

class Replayer {
 public:
  explicit Replayer(const Records& records) {
    for (const Json& record : records) {
      if (record["type"] == "trajectory") add_conversation(record);
      if (record["type"] != "step" || record["step"].contains("original_trajectory_id")) continue;
      for (const Json& action : list_member(record["step"], "actions"))
        conversation_of(record).actions.insert(text_member(action, "action_id"));
    }
    for (const Json& record : records) {
      if (record["type"] == "step") add_step(conversation_of(record), record["step"]);
    }
  }

  Result<Json> finish() {
    if (steps_.empty())
      return bad_input(
          {}, "this trajectory has no step",
          "`proctor validate` names any record that was passed over; else leave the file out");
    if (all_are_timed_) std::ranges::stable_sort(steps_, {}, &TimedStep::time);
    Trajectory trajectory;
    for (TimedStep& timed : steps_) trajectory.add_past(std::move(timed.step));
    return trajectory.atif(author_);
  }

 private:
  struct Conversation {
    int number = 0;
    const Json* header = nullptr;
    std::set<std::string> actions;
    Moment latest = Moment::min();
  };

  struct TimedStep {
    Moment time;
    TrajectoryStep step;
  };

  void add_conversation(const Json& record) {
    if (conversations_.empty()) author_ = author_of(record["trajectory"]["agent"]);
    const int number = static_cast<int>(conversations_.size()) + 1;
    conversation_of(record) = {.number = number, .header = &record["trajectory"]};
  }

  Conversation& conversation_of(const Json& record) {
    return conversations_[text_member(record, "trajectory_id")];
  }

  void add_step(Conversation& conversation, const Json& given) {
    TrajectoryStep step = step_in_v1(given, (*conversation.header)["agent"]);
    const auto origin = conversations_.find(text_member(given, "original_trajectory_id"));
    if (origin != conversations_.end()) {
      // Of a copy, only the calls that were added to it are news.
      step = {.time = step.time};
      for (const Json& action : list_member(given, "actions")) {
        if (!origin->second.actions.contains(text_member(action, "action_id")))
          add_call(step, action);
      }
      if (step.calls.empty()) return;
    }
    step.conversation = conversation.number;
    const std::optional<Moment> time = parse_moment(step.time);
    all_are_timed_ = all_are_timed_ && time;
    // A clock that steps back must not reorder one conversation.
    conversation.latest = std::max(conversation.latest, time.value_or(Moment::min()));
    steps_.push_back({.time = conversation.latest, .step = std::move(step)});
  }

  std::map<std::string, Conversation> conversations_;
  TrajectoryAuthor author_;
  std::vector<TimedStep> steps_;
  bool all_are_timed_ = true;
};

}  // namespace

Result<Json> replay_in_v1(const Records& trajectories) { return Replayer(trajectories).finish(); }

}  // namespace proctor::atif
