#pragma once

#include "environment/live_sandbox.hpp"

namespace proctor {

// One turn of an agent's, and the terms on which its commands run.
struct Stage {
  std::string prompt;
  Duration timeout{};
  std::string folder;
  Variables variables;
  Persona persona;
};

// A task that is done in stages, in one sandbox that lives through them all.
class Course {
 public:
  virtual ~Course() = default;

  // `environment` has the agent's own mounts, and `hosts` are those that it brings.
  virtual Result<std::unique_ptr<LiveSandbox>> open(Environment environment,
                                                    const std::vector<HostRule>& hosts) = 0;
  // Readies the sandbox for the next stage. None when the course is over.
  virtual Result<std::optional<Stage>> begin_stage(LiveSandbox& sandbox) = 0;
  // Examines what the agent left.
  virtual Result<> end_stage(LiveSandbox& sandbox) = 0;
};

}  // namespace proctor
