#pragma once

#include "formats/agentclash_case.hpp"

namespace proctor::agentclash {

// A check for each validator, under its key. Those in `scored` are required.
Result<> add_validators(const PackCase& source, const Strings& scored, TaskDraft& draft);

}  // namespace proctor::agentclash
