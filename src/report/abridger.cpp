#include "report/abridger.hpp"

namespace proctor {
namespace {

// Adds all that it keeps to `key`.
CheckResult figures_of(const CheckResult& check, std::string& key) {
  const Evidence& evidence = check.evidence;
  CheckResult kept{.name = check.name,
                   .kind = check.kind,
                   .required = check.required,
                   .strength = check.strength,
                   .decided = check.decided,
                   .passed = check.passed,
                   .score = check.score,
                   .evidence = {.regressions = evidence.regressions,
                                .tests_valid = evidence.tests_valid,
                                .judgement = evidence.judgement}};
  Strings mutants;
  for (const MutantResult& mutant : evidence.mutants) {
    kept.evidence.mutants.push_back({.status = mutant.status});
    mutants.push_back(mutant.status);
  }
  if (std::optional<Judgement>& judgement = kept.evidence.judgement) {
    for (JudgedItem& item : judgement->items) item.votes = std::vector<JudgeVote>();
  }
  key += json_line({kept.name, kept.kind, kept.required, kept.strength, kept.decided, kept.passed,
                    kept.score, evidence.regressions, evidence.tests_valid, kept.evidence.judgement,
                    mutants});
  return kept;
}

}  // namespace

void Abridger::abridge(Trial& trial) {
  std::string key;
  std::vector<CheckResult> checks;
  for (const CheckResult& check : trial.checks) checks.push_back(figures_of(check, key));
  trial.checks = known_.try_emplace(std::move(key), std::move(checks)).first->second;

  std::vector<Finding> fatal;
  for (const Finding& finding : trial.findings) {
    if (finding.fatal) fatal.push_back({.rule = finding.rule, .fatal = true});
  }
  trial.findings = std::move(fatal);
  trial.network = std::vector<Visit>();
  trial.environment.reset();
  if (std::optional<PatchRecord>& patch = trial.patch) {
    patch->path.reset();
    patch->files = std::vector<ChangedFile>();
    patch->left_out = std::vector<LeftOut>();
  }
  // For these four, no entry means the same.
  for (const char* limit : {"cpus", "memory", "processes", "disk"}) {
    const auto method = trial.enforcement.find(limit);
    if (method != trial.enforcement.end() && method->second == "none")
      trial.enforcement.erase(method);
  }
}

}  // namespace proctor
