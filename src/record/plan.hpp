#pragma once

#include "base/json.hpp"
#include "base/text.hpp"

namespace proctor {

// Of the run directory and all that is in it. tests/fixtures/runs has a run of each version.
constexpr int record_format = 1;

struct PlannedEnvironment {
  std::string kind;  // "host", "debian", "image" or "dockerfile"
  bool pinned = false;
  std::string system;
  std::optional<std::string> digest;  // none for the host, or if it could not be built
};

struct PlannedLimits {
  double timeout_seconds = 0;
  std::optional<std::int64_t> turns;
  std::optional<std::int64_t> tokens;
  std::optional<double> cost;
  std::optional<double> cpus;
  std::optional<std::int64_t> memory;
  std::optional<std::int64_t> processes;
  std::optional<std::int64_t> disk;
};

struct PlannedTask {
  std::string id;
  std::string digest;
  std::string pack;
  std::string pack_version;
  std::string category;
  std::optional<std::string> difficulty;
  std::optional<std::string> language;
  Strings tags;
  PlannedEnvironment environment;
  PlannedLimits limits;
  Json network;            // "none", "open" or a list of hosts
  bool must_pass = false;  // losing it fails a gate
  Strings variants;
  bool graded_in_container = false;  // a Harbor task, whose trials have no patch
  Strings host_variables;            // the operator's, which it is given

  // Replicates take the task itself, then each variant, and round again.
  [[nodiscard]] std::optional<std::string> variant_for(int replicate) const {
    const std::size_t turn = static_cast<std::size_t>(replicate - 1) % (variants.size() + 1);
    return turn == 0 ? std::nullopt : std::optional(variants[turn - 1]);
  }
};

// A task that was named, and that cannot be run as it asks to be.
struct RefusedTask {
  std::string task;
  std::string reason;
};

struct PlannedAgent {
  std::string name;
  bool control = false;
  std::string digest;
  std::optional<std::string> version;
  std::optional<std::string> model;
  std::optional<std::string> upstream;
  int replicates = 1;
  std::optional<std::string> not_tested;  // why it cannot run; it then has no trials
  std::optional<std::string> unverified;  // why its definition may be wrong
  Strings hosts;                          // those that it may reach, beyond what each task allows
};

struct PlannedSample {
  std::int64_t size = 0;
  std::int64_t of = 0;
  std::uint64_t seed = 0;
};

// Of a plan that was split, one part: every `count`th task from the `index`th, counted from 1.
struct PlannedShard {
  static constexpr int most = 1000;

  int index = 1;
  int count = 1;
  std::string whole;  // a digest that the parts of one plan share
};

// A trial that an earlier run supplied.
struct ReusedTrial {
  std::string task;
  std::string agent;
  int replicate = 1;
  std::string plan;  // the digest of the plan under which it ran
};

struct PlannedJudge {
  std::string name;
  std::string model;
  std::string upstream;
  std::string digest;

  bool operator==(const PlannedJudge&) const = default;
};

// All that was decided before the first trial. It never changes.
struct Plan {
  int format = record_format;
  std::string proctor_version;
  std::string kind = "run";  // or "outside", for work done elsewhere, or "attended"
  std::string created;
  std::string operator_name;
  std::string sandbox;
  std::vector<PlannedTask> tasks;
  std::vector<PlannedAgent> agents;
  std::vector<PlannedJudge> judges;
  // The tasks' own folders, where they lie among those that a sandbox sees.
  Strings masked_folders;
  std::optional<std::string> regraded_from;  // the digest of the plan under which the agents ran
  std::optional<double> max_cost;
  Json prices;  // those that apply, with their date and source; null if none were given
  std::optional<PlannedSample> sample;
  std::vector<ReusedTrial> reused;
  std::vector<RefusedTask> refused;
  std::optional<PlannedShard> shard;

  // Whether the plan was fixed before any of its results was known.
  [[nodiscard]] bool preregistered() const {
    return kind == "run" && reused.empty() && !regraded_from;
  }
};

// One trial of a plan, by its positions in the plan's lists. Replicates count from 1.
struct TrialSlot {
  std::size_t task = 0;
  std::size_t agent = 0;
  int replicate = 1;
};

// Replicate by replicate with the agents interleaved, so that a provider's bad hour does not fall
// on one agent.
std::vector<TrialSlot> trial_order(const Plan& plan);

// The trial that a user means. `agent` may be empty if the plan has only one.
Result<TrialSlot> find_slot(const Plan& plan, const std::string& task, const std::string& agent,
                            int replicate);

// As in "DBG-01 claude-code #2".
std::string trial_name(const Plan& plan, const TrialSlot& slot);

void to_json(Json& json, const PlannedEnvironment& environment);
void from_json(const Json& json, PlannedEnvironment& environment);
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): a macro defines these.
void to_json(Json& json, const PlannedTask& task);
void from_json(const Json& json, PlannedTask& task);
void to_json(Json& json, const PlannedAgent& agent);
void from_json(const Json& json, PlannedAgent& agent);
void to_json(Json& json, const PlannedJudge& judge);
void from_json(const Json& json, PlannedJudge& judge);
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
void to_json(Json& json, const Plan& plan);
void from_json(const Json& json, Plan& plan);

}  // namespace proctor
