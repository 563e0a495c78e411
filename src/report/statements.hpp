#pragma once

#include "analysis/summary.hpp"

// What a report says of its own standing, in sentences.
namespace proctor {

// "core 1.0, 18 tasks".
std::string title_of_tasks(const std::vector<PlannedTask>& tasks);

// `group` is empty for the whole of the main table. web/src/overview/Headline.tsx finds the end of
// the first sentence by the words that start the second.
std::string leader_statement(const Results& results, const Standings& standings,
                             const std::string& group);

// What these results cannot show.
Strings limits_of(const Results& results, const Standings& standings);

}  // namespace proctor
