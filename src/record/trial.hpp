#pragma once

#include "record/judgement.hpp"
#include "record/plan.hpp"
#include "record/shared_list.hpp"
#include "terms/limits.hpp"
#include "terms/network.hpp"
#include "terms/outcome.hpp"
#include "terms/patch_policy.hpp"
#include "terms/patch_summary.hpp"
#include "terms/usage.hpp"

namespace proctor {

// A test or a case that did not pass.
struct Miss {
  std::string name;
  std::string status;  // "failed", "skipped" or "missing"
  std::string output;
};

// The must-fail tests of one grading.
struct ControlRecord {
  std::uint32_t seed = 0;
  Strings tests;
  std::string status;  // "failed", as they must; else "passed" or "missing"
};

struct MutantResult {
  std::string name;
  std::string status;  // "killed", "survived" or "ineligible"
  bool required = false;
  bool timed_out = false;
  std::optional<std::string> killed_by;
  std::optional<std::string> ineligible;  // why
};

// Of a Harbor task's tests.
struct VerifierRecord {
  std::map<std::string, double> rewards;  // empty if it gave none
  std::string mode;                       // "shared", "separate", or "fresh" for a native task's
  Json network = "none";                  // as a task writes it
  std::vector<Visit> visits;
};

struct Evidence {
  std::string summary;
  std::optional<std::int64_t> expected;  // tests or cases
  std::optional<std::int64_t> passed;
  std::vector<Miss> failures;
  Strings notes;
  std::optional<int> exit_status;  // none if proctor ended the command
  bool timed_out = false;
  std::optional<std::string> exceeded;  // the name of a limit
  std::optional<double> cpu_seconds;
  std::optional<std::int64_t> peak_memory;  // bytes
  Enforcement enforcement;
  std::string output;              // the end of the log, unless the check passed
  std::optional<std::string> log;  // beside trial.json
  bool log_cut = false;
  std::optional<std::int64_t> regressions;  // tests that passed before the patch, and now do not
  std::optional<ControlRecord> control;
  std::optional<bool> tests_valid;
  std::vector<MutantResult> mutants;
  std::optional<Judgement> judgement;
  std::optional<VerifierRecord> verifier;
};

struct CheckResult {
  std::string name;
  std::string kind;
  bool required = true;
  Strength strength = Strength::guarded;
  bool decided = true;  // false for a rubric that was not judged, whose next two are stored as null
  bool passed = false;
  double score = 0;
  double seconds = 0;
  Evidence evidence;
};

struct Seconds {
  double setup = 0;
  double agent = 0;
  double grading = 0;
  bool agent_known = true;  // false for outside work with no time given, which is stored as null
};

struct Cost {
  std::optional<double> usd;
  std::string basis = "unavailable";
};

struct JudgeSpending {
  std::optional<Usage> usage;
  Cost cost;
};

struct PatchRecord {
  std::string sha256;
  std::optional<std::string> path;  // within the run
  std::int64_t files_changed = 0;
  std::int64_t lines_added = 0;
  std::int64_t lines_removed = 0;
  std::vector<ChangedFile> files;
  std::vector<LeftOut> left_out;
};

// A patch, set against the reference solution.
struct PatchScope {
  std::int64_t reference_files = 0;
  std::int64_t reference_files_changed = 0;
  std::int64_t lines_outside = 0;                 // in other files
  std::int64_t test_lines_outside = 0;            // those of them that are in tests
  std::optional<std::int64_t> test_files_edited;  // changed or deleted; none in older records
};

// How the agent's command ended, and what it used.
struct AgentProcess {
  std::optional<int> exit_status;  // none if proctor ended it
  double cpu_seconds = 0;
  std::int64_t peak_memory = 0;         // bytes
  std::optional<std::string> exceeded;  // the name of a limit
  bool log_cut = false;
};

// One attempt at one planned trial.
struct Trial {
  int format = record_format;
  std::string proctor_version;
  std::string started;
  std::string task;
  std::string task_digest;
  std::optional<std::string> variant;
  std::string category;
  std::optional<std::string> difficulty;
  std::optional<std::string> language;
  std::string agent;
  std::optional<std::string> agent_version;
  std::optional<std::string> model;
  std::optional<std::string> served_model;  // by the provider's own word
  int replicate = 1;
  int attempt = 1;
  std::string provenance = "operator";     // or "vendor-submitted", or "reproduced"
  std::optional<std::string> reused_from;  // the digest of the plan under which it ran
  std::optional<std::string> commit;       // of work done elsewhere

  std::optional<std::string> sandbox;
  std::optional<PlannedEnvironment> environment;
  Enforcement enforcement;  // in the agent's sandbox, or else in a check's
  std::vector<Visit> network;

  std::optional<Reason> reason;
  std::string detail;
  std::optional<Strength> strength;  // none if nothing was graded
  SharedList<CheckResult> checks;
  std::vector<Finding> findings;

  Seconds seconds;
  std::optional<Usage> usage;
  Cost cost;
  std::optional<JudgeSpending> judging;  // apart from the agent's
  // If only the judging was repeated, the attempt in which the agent worked and its cost was paid.
  std::optional<int> work_from;
  std::optional<PatchRecord> patch;
  std::optional<PatchScope> scope;
  std::optional<AgentProcess> process;
  std::vector<Json> interventions;

  [[nodiscard]] Outcome outcome() const { return outcome_of(reason); }
  [[nodiscard]] bool counts() const { return outcome() != Outcome::voided; }
  // Records a reason not to pass, unless one that comes before it is there.
  void hold_against(Reason candidate, std::string why);
};

void to_json(Json& json, const CheckResult& check);
void from_json(const Json& json, CheckResult& check);
void to_json(Json& json, const Trial& trial);
void from_json(const Json& json, Trial& trial);

}  // namespace proctor
