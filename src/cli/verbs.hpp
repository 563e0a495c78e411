#pragma once

#include <cstdint>

#include "run/outside_work.hpp"
#include "run/request.hpp"

namespace proctor::cli {

enum class Exit : std::uint8_t {
  done = 0,
  said_no = 1,
  bad_input = 2,
  unfinished = 3,
  interrupted = 130,
};

// What every verb is given.
struct Session {
  const Cancellation& cancellation;
  bool json = false;
};

// The flags of every verb that starts sandboxes.
struct MachineChoices {
  std::optional<int> slots;
  std::string sandbox;  // empty for the default
  std::string environment;

  [[nodiscard]] bool on_host() const { return environment == "host"; }
};

MachineOptions machine_options(const MachineChoices& choices);
Result<std::unique_ptr<Machine>> open_machine(const Session& session,
                                              std::vector<fs::path> private_folders,
                                              const MachineChoices& choices);

// For a run that was given no -o.
fs::path new_run_path();

// Where `run` and `resume` put the trials.
struct ExecutorChoices {
  std::string name = "local";
  Strings sbatch_flags;
  std::optional<int> most_jobs;

  [[nodiscard]] bool is_slurm() const { return name == "slurm"; }
};

struct RunOptions {
  RunRequest request;
  fs::path output;
  MachineChoices machine;
  ExecutorChoices executor;
  std::vector<fs::path> reuse;
  bool plan_only = false;
  bool dry_run = false;
};

struct ResumeOptions {
  fs::path run;
  std::optional<double> max_cost;
  MachineChoices machine;
  ExecutorChoices executor;
  std::string job_of;  // the submission, when Slurm runs this as one of its jobs
};

struct AttendOptions {
  std::string task;
  std::string agent;
  ModelChoices choices;
  fs::path actions;  // empty for a person at the terminal
  fs::path judge;
  fs::path prices;
  fs::path output;
  MachineChoices machine;
};

struct GradeOptions {
  std::string task;
  OutsideWork work;
  MachineChoices machine;
};

struct RegradeOptions {
  fs::path run;
  fs::path output;
  Strings tasks;
  bool stored = false;
  fs::path judge;
  MachineChoices machine;
};

struct ValidateOptions {
  Strings tasks;
  Strings task_globs;
  int repeats = 12;
  Strings allowed_variables;
  MachineChoices machine;
};

// Of all of `env`'s verbs.
struct EnvOptions {
  Strings tasks;  // or one run directory
  Strings task_globs;
  Strings agents;
  fs::path file;
  bool update = false;
  bool all = false;
  int days = 30;
  MachineChoices machine;
};

struct ReportOptions {
  std::vector<fs::path> runs;
  std::string format = "table";
  std::string by;
  bool full = false;
  std::string scorecard;
  fs::path site;
  fs::path about;
};

struct CompareOptions {
  fs::path first;
  fs::path second;
  std::string format = "table";
  std::string before;
  std::string after;
  bool gate = false;
  Strings must_pass;
  std::optional<double> alpha;
  bool allow_changed_tasks = false;
};

struct StrikeOptions {
  fs::path run;
  std::string task;
  std::string agent;
  int replicate = 1;
  std::string reason;
};

struct ListOptions {
  Strings tasks;
  bool manifest = false;
};

struct ScriptedModelOptions {
  fs::path script;
  int port = 0;
};

Result<Exit> run(const RunOptions& options, const Session& session);
Result<Exit> resume(const ResumeOptions& options, const Session& session);
Result<Exit> attend(const AttendOptions& options, const Session& session);
Result<Exit> grade(const GradeOptions& options, const Session& session);
Result<Exit> regrade(const RegradeOptions& options, const Session& session);
Result<Exit> validate(const ValidateOptions& options, const Session& session);
Result<Exit> env_build(const EnvOptions& options, const Session& session);
Result<Exit> env_export(const EnvOptions& options, const Session& session);
Result<Exit> env_import(const EnvOptions& options, const Session& session);
Result<Exit> env_list(const Session& session);
Result<Exit> env_prune(const EnvOptions& options, const Session& session);
Result<Exit> report(const ReportOptions& options, const Session& session);
Result<Exit> compare(const CompareOptions& options, const Session& session);
Result<Exit> strike(const StrikeOptions& options, const Session& session);
Result<Exit> list(const ListOptions& options, const Session& session);
Result<Exit> doctor(const MachineChoices& choices, const Session& session);
Result<Exit> scripted_model(const ScriptedModelOptions& options, const Session& session);

}  // namespace proctor::cli
