#pragma once

#include "task/environment_settings.hpp"
#include "terms/limits.hpp"

// A Harbor task, as its own files describe it.
namespace proctor {

struct HealthCheck {
  std::string command;
  Duration interval{};
  Duration timeout{};
  Duration start_period{};  // in which a failure does not count
  Duration start_interval{};
  std::int64_t retries = 0;
};

struct HarborEnvironment {
  SystemRecipe recipe;
  Resources limits;
  NetworkPolicy network;
  Variables variables;  // here and below, a value may stand for a host's variable
  std::string folder;   // empty for the image's working directory
  std::optional<HealthCheck> health;
};

// The terms of an agent's turn, or of a verifier's.
struct HarborPhase {
  Duration timeout{};
  std::string user;  // empty for the image's
  NetworkPolicy network;
  Variables variables;
};

struct HarborArtifact {
  std::string source;
  std::string destination;  // among the trial's artifacts
  Strings exclude;          // as tar takes them
};

// A command that runs after the agent, and before the artifacts are copied.
struct HarborCollector {
  std::string command;
  HarborPhase phase;
};

struct HarborStep {
  std::string name;  // empty in a task that has no steps
  fs::path folder;   // holds its tests/, solution/ and workdir/
  std::string instruction;
  std::optional<HealthCheck> health;
  HarborPhase agent;
  HarborPhase verifier;
  std::optional<HarborEnvironment> separate;  // unless the verifier runs where the agent did
  bool image_has_tests = false;
  std::vector<HarborCollector> collectors;
  std::vector<HarborArtifact> artifacts;
  std::map<std::string, double> least_rewards;  // for the next step to be run

  [[nodiscard]] fs::path solution() const { return folder / "solution/solve.sh"; }
};

struct HarborConfig {
  fs::path folder;
  std::string name;
  Json values;  // the whole of task.toml
  HarborEnvironment environment;
  std::vector<HarborStep> steps;  // at least one
  Variables solution_variables;
  bool last_step_decides = false;  // and not the mean of all
  std::string skills_folder;
  Strings unsupported;  // what it asks for that proctor cannot honour
  Strings ignored;      // keys that Harbor does not know either

  [[nodiscard]] std::vector<SystemRecipe> verifier_recipes() const;
  [[nodiscard]] bool has_solution() const;
};

// For a phase that the task gives no time limit.
inline constexpr Duration harbor_unlimited = std::chrono::hours(24);

Result<HarborConfig> read_harbor_config(const fs::path& folder);

// A value that is "${NAME}" or "${NAME:-fallback}" and nothing else.
struct HostReference {
  std::string name;
  std::optional<std::string> fallback;

  static std::optional<HostReference> parse(std::string_view value);
};

}  // namespace proctor
