#pragma once

#include <map>
#include <memory>
#include <set>

#include "atif/values.hpp"

namespace proctor::atif {

// Gathers one line of events into steps. A copy goes its own way, and shares each step with the
// original until either changes it.
class Turns {
 public:
  using Steps = std::vector<std::shared_ptr<Json>>;

  // Requires: the event has a trajectory, a step or an action. Gives the bytes of shared steps that
  // it had to copy.
  std::size_t add(const Json& event);

  // A branch starts with its parent's steps, and of its header with the agent alone.
  [[nodiscard]] Turns branch() const;
  // Roughly the bytes that `branch` copies.
  [[nodiscard]] std::size_t cost_of_branch() const;

  [[nodiscard]] const Json& header() const { return header_; }
  [[nodiscard]] const Steps& steps() const { return steps_; }
  // Counted from 1. An event that is in no step has the one before it; 0 is for none.
  [[nodiscard]] std::size_t step_of_event(const std::string& id) const;
  [[nodiscard]] std::size_t step_of_action(const std::string& id) const;

 private:
  enum class State : std::uint8_t { idle, generating, observed };

  struct ActionPlace {
    std::size_t step = 0;
    std::size_t index = 0;
  };

  Json& edit(std::size_t step);
  std::size_t open_step();
  // These give the step that the event is part of, from 1; or 0 if it is part of none.
  std::size_t place(const Json& event);
  std::size_t place_message(const Json& slice);
  std::size_t place_reply(const Json& event);
  [[nodiscard]] bool continues_reply(const Json& event) const;

  void add_to_step(std::size_t step, const Json& event);
  void add_action(std::size_t step, const Json& action, const Json& event);
  void resolve_range(Json& compaction) const;

  Json header_ = Json::object();
  Steps steps_;
  State state_ = State::idle;
  std::size_t last_reply_ = 0;
  std::size_t copied_ = 0;
  std::map<std::string, std::size_t> events_;
  std::map<std::string, std::size_t> responses_;
  std::map<std::string, ActionPlace> actions_;
  std::set<std::string> marked_actions_;
};

}  // namespace proctor::atif
