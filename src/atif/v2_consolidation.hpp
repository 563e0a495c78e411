#pragma once

#include "atif/v2_document.hpp"

namespace proctor::atif {

// Turns a document of events into one of trajectories, by the algorithm that ATIF v2 lays down. No
// text is cut short.
Result<Records> consolidate(const Records& events);

}  // namespace proctor::atif
