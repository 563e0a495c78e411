#include "atif/v2_branches.hpp"

#include <deque>
#include <map>

namespace proctor::atif {
namespace {

struct EventNode {
  const Json* event = nullptr;
  EventNode* previous = nullptr;
  std::optional<std::size_t> line;
};

struct Tip {
  EventNode* node = nullptr;
  std::string reason;
};

// Walks back from a tip to the first event that another line has.
EventLine line_ending_at(const Tip& tip) {
  EventLine line{.reason = tip.reason};
  const EventNode* node = tip.node;
  for (; node != nullptr && !node->line; node = node->previous) line.events.push_back(node->event);
  std::ranges::reverse(line.events);
  if (node != nullptr) {
    line.parent = node->line.value_or(0);
    line.fork = node->event;
  }
  return line;
}

}  // namespace

std::vector<EventLine> lines_of(const std::vector<const Json*>& events) {
  std::deque<EventNode> nodes;
  // A branch with no step stands for the event that it goes back to, and "" for the very start.
  std::map<std::string, EventNode*> by_id{{"", nullptr}};
  std::vector<Tip> tips(1);
  EventNode* head = nullptr;
  for (const Json* event : events) {
    const std::string id = text_member(*event, "event_id");
    if (by_id.contains(id)) continue;
    const Json& branch = member(*event, "branch");
    const auto target = by_id.find(text_member(branch, "after_event_id"));
    if (!branch.is_null() && target != by_id.end()) {
      tips.push_back({.node = head, .reason = text_member(branch, "reason")});
      head = target->second;
    }
    if (branch.is_null() || event->contains("step"))
      head = &nodes.emplace_back(EventNode{.event = event, .previous = head});
    by_id[id] = head;
  }
  tips[0].node = head;

  std::vector<EventLine> lines;
  for (const Tip& tip : tips) {
    EventLine line = line_ending_at(tip);
    const auto is_deed = [](const Json* event) { return !event->contains("trajectory"); };
    if (!lines.empty() && std::ranges::none_of(line.events, is_deed)) continue;
    for (EventNode* node = tip.node; node != nullptr && !node->line; node = node->previous)
      node->line = lines.size();
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace proctor::atif
