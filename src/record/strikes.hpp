#pragma once

#include "record/amendments.hpp"

namespace proctor {

constexpr const char* strike_kind = "strike";

// Voids the trial's standing attempt, whose record stays as it is. Gives that record.
Result<Trial> strike_trial(const RunDirectory& run, const TrialSlot& slot,
                           const std::string& reason, const std::string& operator_name);

// Null if the attempt was not struck.
const Amendment* strike_on(const Trial& trial, const std::vector<Amendment>& amendments);

}  // namespace proctor
