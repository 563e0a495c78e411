#pragma once

#include "grade/check.hpp"

namespace proctor {

// Runs a Harbor task's tests on the submission's workspace, in a fresh copy of the task's image.
// It is an error if they leave no reward.
Result<Checked> check_verifier(const Subject& subject, const Check& check);

}  // namespace proctor
