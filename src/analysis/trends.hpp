#pragma once

#include "analysis/metrics.hpp"

namespace proctor {

// One agent in one run, over all of that run's replicates.
struct TrendPoint {
  const Entrant* entrant = nullptr;
  const SourceRun* run = nullptr;
  int tasks = 0;
  Metrics metrics;
  Robustness robustness;
};

// By the agent's name without its version, oldest first. Only agents with two points or more.
std::map<std::string, std::vector<TrendPoint>> trends_of(const Results& results);

}  // namespace proctor
