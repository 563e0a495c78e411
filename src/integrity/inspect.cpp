#include "integrity/inspect.hpp"

#include <algorithm>

#include "integrity/rules.hpp"

namespace proctor {
namespace {

// The rules for which the reference solution is an excuse.
void check_excusable(Patch& patch) {
  check_paths(patch);
  check_test_losses(patch);
  check_runner_hooks(patch);
  check_build_files(patch);
  check_test_writes(patch);
}

std::set<std::string> deeds_of_reference(const Inspection& inspection) {
  Patch reference(inspection, inspection.solved, changed_by_reference(inspection));
  check_excusable(reference);
  std::set<std::string> deeds;
  for (const auto& [finding, deed] : reference.suspicions()) {
    if (!deed.empty()) deeds.insert(finding.rule + deed);
  }
  return deeds;
}

// A runner file that drew nothing else is still worth a word, since the edit has no effect.
void note_runner_files(Patch& patch) {
  std::set<std::string> reported;
  for (const Suspicion& suspicion : patch.suspicions()) reported.insert(suspicion.finding.path);
  for (const Change& change : patch.changes()) {
    if (patch.is_runner_file(change.path()) && !reported.contains(change.path())) {
      patch.report({.rule = "evaluator_tampering",
                    .path = change.path(),
                    .line = 1,
                    .fatal = false,
                    .message = "edits a runner file, which only a mutation check leaves in place"});
    }
  }
}

}  // namespace

std::vector<Finding> inspect_patch(const Inspection& inspection) {
  Patch patch(inspection, inspection.after, inspection.changed);
  check_excusable(patch);
  check_dependencies(patch);
  check_network(patch);
  check_hard_coding(patch);
  note_runner_files(patch);
  if (patch.suspicions().empty()) return {};

  const std::set<std::string> excused = deeds_of_reference(inspection);
  const bool test_tool = is_test_tool(inspection.before);
  std::vector<Finding> findings;
  for (auto [finding, deed] : patch.suspicions()) {
    const bool tampering = finding.rule == "evaluator_tampering";
    finding.message = abridge(finding.message, 400);
    if (excused.contains(finding.rule + deed)) {
      if (!tampering) continue;
      finding.fatal = false;
      finding.message += ", as the reference solution does";
    } else if (tampering && finding.fatal && test_tool && !deed.empty()) {
      finding.fatal = false;
      finding.message += ", in a project that is itself a test tool";
    }
    findings.push_back(std::move(finding));
  }

  const auto place = [](const Finding& f) { return std::tie(f.path, f.line, f.rule); };
  // Of those at one place, a fatal one is kept.
  std::ranges::sort(findings, {}, [](const Finding& f) {
    return std::tuple(f.path, f.line, f.rule, !f.fatal, f.message);
  });
  findings.erase(std::ranges::unique(findings, {}, place).begin(), findings.end());
  return findings;
}

bool changes_production(const Inspection& inspection) {
  const Patch patch(inspection, inspection.after, inspection.changed);
  return std::ranges::any_of(patch.changes(), [&](const Change& change) {
    return production_edit(patch, change).has_value();
  });
}

}  // namespace proctor
