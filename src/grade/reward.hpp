#pragma once

#include "base/result.hpp"
#include "record/trial.hpp"

// What a Harbor task's verifier leaves, and what it comes to.
namespace proctor {

using Rewards = std::map<std::string, double>;

// From the folder that was /logs/verifier. The error says why there is no reward.
Result<Rewards> read_rewards(const fs::path& folder);

// The one called "reward"; or else the mean of all. From 0 to 1.
double score_of(const Rewards& rewards);
// The one called "reward" is 1 or more; or else every one is.
bool is_full(const Rewards& rewards);
// A step that lacks one of them counts as 0 for it.
Rewards mean_of(const std::vector<Rewards>& steps);
// As in "reward 0.5".
std::string describe_rewards(const Rewards& rewards);

}  // namespace proctor
