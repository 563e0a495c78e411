#include "formats/swebench_export.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/unicode.hpp"
#include "formats/output_folder.hpp"
#include "record/run_directory.hpp"

namespace proctor {
namespace {

Result<> expect_agents_in(const Plan& plan, const Strings& agents) {
  Strings known;
  for (const PlannedAgent& agent : plan.agents) known.push_back(agent.name);
  for (const std::string& name : agents) {
    if (std::ranges::count(known, name) > 0) continue;
    return bad_input({}, fmt::format("the run has no agent \"{}\"", name), suggest(name, known));
  }
  return {};
}

// The trial's patch; or nothing, with the reason added to the account.
Result<std::optional<std::string>> patch_to_export(const RunDirectory& run, const TrialSlot& slot,
                                                   SwebenchExport& account) {
  const std::string name = trial_name(run.plan(), slot);
  const auto leave_out = [&](std::string_view why) {
    account.left_out.push_back(fmt::format("{}: {}", name, why));
    return std::nullopt;
  };
  const std::vector<Trial> attempts = TRY(run.attempts(slot));
  if (attempts.empty()) return leave_out("it has not been run");
  const Trial& trial = attempts.back();
  if (!trial.counts()) return leave_out("it is void");
  if (trial.variant) return leave_out("it was on a variant of the task");
  const fs::path file = run.path() / run.attempt_folder(slot, trial.attempt) / "patch.diff";
  if (!trial.patch && !is_file(file)) {
    account.notes.push_back(name + ": no patch was kept, so its prediction is empty");
    return "";
  }
  std::string patch = TRY(read_input_file(file));
  if (first_invalid_utf8(patch) != std::string_view::npos) {
    return leave_out("its patch is not UTF-8, which JSON cannot hold");
  }
  if (trial.outcome() == Outcome::incomplete && !patch.empty()) {
    account.notes.push_back(name +
                            ": it is incomplete here, and SWE-bench may count it as resolved");
  }
  return patch;
}

}  // namespace

Result<SwebenchExport> export_swebench(const fs::path& run, const Strings& agents,
                                       const fs::path& output) {
  const RunDirectory stored = TRY(RunDirectory::open(run));
  const Plan& plan = stored.plan();
  TRY(expect_agents_in(plan, agents));
  TRY(RunDirectory::expect_free(output));
  SwebenchExport account;
  std::map<std::pair<std::string, int>, Strings> lines;
  for (const TrialSlot& slot : trial_order(plan)) {
    const std::string& agent = plan.agents[slot.agent].name;
    if (!agents.empty() && std::ranges::count(agents, agent) == 0) continue;
    const std::optional<std::string> patch = TRY(patch_to_export(stored, slot, account));
    if (!patch) continue;
    lines[{agent, slot.replicate}].push_back(json_line({{"instance_id", plan.tasks[slot.task].id},
                                                        {"model_name_or_path", agent},
                                                        {"model_patch", *patch}}));
  }
  if (lines.empty()) {
    return bad_input({.file = run}, "no trial of this run has a patch to export",
                     "finish it with `proctor resume`");
  }

  OutputFolder folder = TRY(OutputFolder::begin(output));
  for (const auto& [key, own] : lines) {
    const std::string name = fmt::format("{}.{}.jsonl", file_name_for(key.first), key.second);
    TRY(write_file(folder.draft() / name, join(own, "\n") + "\n"));
    account.files.push_back({.path = output / name,
                             .agent = key.first,
                             .replicate = key.second,
                             .predictions = own.size()});
  }
  TRY(folder.finish());
  return account;
}

}  // namespace proctor
