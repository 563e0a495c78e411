#pragma once

#include "analysis/scoring.hpp"

namespace proctor::agentclash {

// As `agentclash run ranking --json` gives it. `sort_by` is "composite", a dimension, or empty for
// correctness and then reliability. Requires: the results are of one run.
Result<Json> ranking_document(const Results& results, const Scoreboard& board,
                              const std::string& sort_by);

}  // namespace proctor::agentclash
