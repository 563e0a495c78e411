#pragma once

#include <utility>

#include "base/text.hpp"

// The sections of what an import or an export prints. Each is empty if there is nothing to say.
namespace proctor {

// By the ids of tasks.
using TaskRemarks = std::vector<std::pair<std::string, Strings>>;
// What holds for many tasks is said once.
std::string remarks_section(std::string_view title, const TaskRemarks& remarks);

// What was refused, and why. A reason may have several lines.
using Refusals = std::vector<std::pair<std::string, std::string>>;
std::string refusals_section(std::string_view title, const Refusals& refusals);

}  // namespace proctor
