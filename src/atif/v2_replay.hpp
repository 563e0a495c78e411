#pragma once

#include "atif/v2_document.hpp"

namespace proctor::atif {

// A document of trajectories as proctor would have recorded it: one list of steps in order of time,
// in which each subagent and each branch is a conversation. One with no step is bad input.
Result<Json> replay_in_v1(const Records& trajectories);

}  // namespace proctor::atif
