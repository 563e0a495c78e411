#pragma once

#include "run/lineup.hpp"

namespace proctor {

struct RunRequest {
  Strings tasks;
  Strings task_globs;
  Strings agents;  // none stands for the controls
  ModelChoices choices;
  fs::path judge;  // empty if there is none
  std::optional<int> replicates;
  bool on_host = false;
  Strings allowed_variables;
  fs::path prices;  // empty if there are none
  std::optional<double> max_cost;
  std::optional<std::size_t> sample;
  std::optional<std::uint64_t> seed;
  std::optional<std::string> shard;  // "I/N"
};

// Reads every task and agent that the request names. Refuses a cap that could not be kept.
Result<Entries> read_entries(const RunRequest& request, const Cancellation& cancellation);

}  // namespace proctor
