#include "record/trial.hpp"

#include <stdexcept>

namespace proctor {

PROCTOR_JSON_FIELDS(Miss, name, status, output)
PROCTOR_JSON_FIELDS(ControlRecord, seed, tests, status)
PROCTOR_JSON_FIELDS(MutantResult, name, status, required, timed_out, killed_by, ineligible)
PROCTOR_JSON_FIELDS(Visit, host, allowed, note, count)
PROCTOR_JSON_FIELDS(VerifierRecord, rewards, mode, network, visits)
PROCTOR_JSON_FIELDS_AND_LATER(Evidence,
                              (summary, expected, passed, failures, notes, exit_status, timed_out,
                               output, log, log_cut, regressions, control, tests_valid, mutants),
                              (exceeded, cpu_seconds, peak_memory, enforcement, judgement,
                               verifier))

namespace stored {
PROCTOR_JSON_FIELDS(CheckResult, name, kind, required, strength, passed, score, seconds, evidence)
}  // namespace stored

void to_json(Json& json, const CheckResult& check) {
  stored::to_json(json, check);
  if (!check.decided) json["passed"] = json["score"] = nullptr;
}

void from_json(const Json& json, CheckResult& check) {
  check.decided = !json.at("passed").is_null();
  if (check.decided) {
    stored::from_json(json, check);
    return;
  }
  Json filled = json;
  filled.update({{"passed", false}, {"score", 0}});
  stored::from_json(filled, check);
}

void to_json(Json& json, const Seconds& seconds) {
  json = {{"setup", seconds.setup},
          {"agent", seconds.agent_known ? Json(seconds.agent) : Json()},
          {"grading", seconds.grading}};
}

void from_json(const Json& json, Seconds& seconds) {
  json.at("setup").get_to(seconds.setup);
  json.at("grading").get_to(seconds.grading);
  seconds.agent_known = !json.at("agent").is_null();
  if (seconds.agent_known) json.at("agent").get_to(seconds.agent);
}

PROCTOR_JSON_FIELDS(Finding, rule, path, line, fatal, message)
PROCTOR_JSON_FIELDS(Cost, usd, basis)
PROCTOR_JSON_FIELDS(JudgeSpending, usage, cost)
PROCTOR_JSON_FIELDS(ChangedFile, path, change, lines_added, lines_removed)
PROCTOR_JSON_FIELDS(LeftOut, path, reason)
PROCTOR_JSON_FIELDS(PatchRecord, sha256, path, files_changed, lines_added, lines_removed, files,
                    left_out)
PROCTOR_JSON_FIELDS_AND_LATER(AgentProcess, (exit_status, cpu_seconds, peak_memory, log_cut),
                              (exceeded))
PROCTOR_JSON_FIELDS_AND_LATER(PatchScope,
                              (reference_files, reference_files_changed, lines_outside,
                               test_lines_outside),
                              (test_files_edited))

// The outcome follows from the reason. It is stored for readers, and checked on the way back in.
namespace stored {
PROCTOR_JSON_FIELDS_AND_LATER(Trial,
                              (format, proctor_version, started, task, task_digest, category,
                               difficulty, language, agent, agent_version, model, replicate,
                               attempt, reason, detail, strength, checks, findings, seconds, usage,
                               cost, patch, process, interventions),
                              (served_model, sandbox, environment, enforcement, network, judging,
                               work_from, provenance, reused_from, commit, variant, scope))
}  // namespace stored

void to_json(Json& json, const Trial& trial) {
  stored::to_json(json, trial);
  json["outcome"] = name_of(trial.outcome());
}

void from_json(const Json& json, Trial& trial) {
  stored::from_json(json, trial);
  if (text_member(json, "outcome") != name_of(trial.outcome())) {
    throw std::invalid_argument("its outcome does not follow from its reason");
  }
}

void Trial::hold_against(Reason candidate, std::string why) {
  if (reason && *reason <= candidate) return;
  reason = candidate;
  detail = std::move(why);
}

}  // namespace proctor
