#pragma once

#include "formats/agentclash_case.hpp"

namespace proctor::agentclash {

// A rubric check for each judge, under its key. An assertion that is in `gates` is required.
Result<> add_judges(const PackCase& source, const Strings& gates, TaskDraft& draft);

}  // namespace proctor::agentclash
