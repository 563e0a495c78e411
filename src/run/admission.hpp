#pragma once

#include "record/plan.hpp"
#include "task/task.hpp"

namespace proctor {

// Takes out each Harbor task that cannot be run here as it asks to be, and says why. It is bad
// input if that leaves none. `allowed` are the host's variables that tasks may have.
Result<std::vector<RefusedTask>> admit_tasks(std::vector<Task>& tasks, const Strings& allowed,
                                             const Cancellation& cancellation);

}  // namespace proctor
