#pragma once

#include <unordered_map>

#include "record/trial.hpp"

namespace proctor {

// Takes out of trials all that no figure or table reads, so that a report's memory does not grow
// with their evidence. Trials whose checks are then alike share them.
class Abridger {
 public:
  void abridge(Trial& trial);

 private:
  std::unordered_map<std::string, SharedList<CheckResult>> known_;
};

}  // namespace proctor
