#pragma once

#include <map>

#include "record/amendments.hpp"

namespace proctor {

// How many commands of each class a trial ran.
using CommandCounts = std::map<std::string, int>;

// An attempt that the operator struck.
struct Strike {
  int attempt = 1;
  std::optional<Reason> was;  // its reason before that; none for a pass
  std::string reason;
  std::string operator_name;
  std::string at;
};

// One planned trial that has ended.
struct TrialResult {
  // The standing attempt. `agent` is its entrant's name, and `replicate` counts on across runs.
  Trial trial;
  std::size_t run = 0;         // in Results::runs
  TrialSlot slot;              // in that run's plan
  fs::path folder;             // relative to that run
  std::vector<Trial> earlier;  // void attempts
  std::vector<Strike> strikes;
  std::vector<Amendment> amendments;      // those about the standing attempt, oldest first
  std::optional<CommandCounts> commands;  // none unless a trajectory with tool calls was read

  [[nodiscard]] bool passed() const { return trial.outcome() == Outcome::pass; }
  // Where the agent's own files are: an earlier attempt's folder, if only the judging was repeated.
  [[nodiscard]] fs::path work_folder() const;
};

struct SourceRun {
  fs::path path;  // for finding files; no report shows it
  Plan plan;
  std::string digest;
  std::vector<Amendment> amendments;
  std::size_t whole = 0;  // in Results::runs: itself, or the first shard of its plan
};

// Only the main section is ranked.
enum class Section : std::uint8_t { main, vendor, attended };
std::string_view name_of(Section section);

// One row of a table: one definition of an agent, in one section, over any number of runs.
struct Entrant {
  std::string name;  // the agent's, with more if another entrant has the same
  PlannedAgent agent;
  Section section = Section::main;
  std::vector<std::size_t> runs;
  std::map<std::string, int> planned;  // replicates, by task

  [[nodiscard]] int replicates() const;
  [[nodiscard]] bool ranked() const {
    return section == Section::main && !agent.control && !agent.not_tested;
  }
};

// A task that is not the same in every run.
struct Mismatch {
  std::string task;
  Strings in;  // of "digest", "limits", "network" and "environment"
};
Strings differences_between(const PlannedTask& one, const PlannedTask& other);

// A planned trial that has no record.
struct AwaitedTrial {
  std::size_t run = 0;
  TrialSlot slot;
  std::string agent;  // its entrant's name
  int replicate = 1;  // counted on across runs
};

// What any number of runs have found so far.
struct Results {
  std::vector<SourceRun> runs;     // oldest first
  std::vector<PlannedTask> tasks;  // each as its oldest run has it
  std::vector<Entrant> entrants;
  std::vector<TrialResult> trials;  // run by run, in the order of each plan
  std::vector<AwaitedTrial> awaited;
  std::vector<Mismatch> mismatches;
  Strings missing_shards;       // a phrase for each split plan that lacks any
  std::size_t open_trials = 0;  // those with no counted outcome
  bool is_abridged = false;     // its trials lack the evidence that no figure reads
};

// One run with its trials, whose names and numbers are still its own.
struct LoadedRun {
  SourceRun source;
  std::vector<TrialResult> trials;
};

// A later run's trials of the same agent and task become further replicates, and shards make up
// the plan that was split. Refuses to count the same work twice.
Result<Results> merge_runs(std::vector<LoadedRun> runs);

// Each points into a Results.
using Rows = std::vector<const TrialResult*>;
Rows rows_of(const Results& results, const Entrant& entrant);
Rows first_replicate(Rows rows);
Rows counted_only(Rows rows);

// What an entrant's trials say of it.
struct Identity {
  Strings versions;
  Strings served_models;  // by the provider's own word
  Strings provenances;
  std::optional<std::string> first_date;
  std::optional<std::string> last_date;
};
Identity identity_of(const Results& results, const Entrant& entrant);

}  // namespace proctor
