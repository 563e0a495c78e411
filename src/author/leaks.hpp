#pragma once

#include "author/problem.hpp"
#include "grade/ready_task.hpp"

namespace proctor {

struct Leaks {
  std::vector<Problem> problems;
  // Hidden tests that the source's commit holds. A repository's history is as it is.
  Strings warnings;
};

// Looks for the solution and the hidden files in all that an agent can read: the prompt, the
// workspace with its build output, what the set-up installed, and Python packages on the host.
Result<Leaks> find_leaks(const ReadyTask& ready);

}  // namespace proctor
