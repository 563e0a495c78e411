#pragma once

#include "base/time.hpp"
#include "record/run_directory.hpp"

namespace proctor {

// What was decided after the plan was locked: a strike, a review, a raised spending cap.
struct Amendment {
  std::string kind;
  std::string at;
  Json details;
};

// Each amendment is a file of its own, so none is ever rewritten or half there.
Result<> append_amendment(const RunDirectory& run, std::string kind, Json details,
                          std::string at = utc_now());

// `details`, with the members that name this attempt: its task, agent, replicate and number.
Json details_about(const Trial& trial, Json details);
// Whether the amendment's details name this attempt.
bool is_about(const Amendment& amendment, const Trial& trial);

// Oldest first.
Result<std::vector<Amendment>> read_amendments(const RunDirectory& run);

}  // namespace proctor
