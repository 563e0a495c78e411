#pragma once

#include "author/validation.hpp"

namespace proctor {

// Shows that a Harbor task's solution earns the full reward, and that doing nothing and forging a
// reward do not. It writes no lock.
Result<> examine_harbor_task(const Machine& machine, const Task& task, int repeats,
                             Validation& validation);

}  // namespace proctor
