#pragma once

#include "atif/values.hpp"

namespace proctor::atif {

// Events that follow one another.
struct EventLine {
  std::vector<const Json*> events;

  // The rest is for a branch: a line that the agent gave up.
  std::size_t parent = 0;      // an earlier line
  const Json* fork = nullptr;  // the parent's event that it follows; null if it follows none
  std::string reason;          // empty if none was given
};

// Sorts one trajectory's events into the line that it ended on, which comes first, and its branches
// in the order in which they were given up. An event that comes twice counts once.
std::vector<EventLine> lines_of(const std::vector<const Json*>& events);

}  // namespace proctor::atif
