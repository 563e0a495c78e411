#pragma once

#include "record/judgement.hpp"
#include "task/rubric.hpp"

namespace proctor {

// Combines each judge's samples, then the judges: by majority, in which a tie is not met, or for a
// scaled item by median.
// Requires: at least one sample, each with a vote for every item, in order.
Judgement tally_rubric(const RubricCheck& rubric,
                       const std::vector<std::vector<JudgeVote>>& samples);

}  // namespace proctor
