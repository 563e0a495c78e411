#include "release/method_page.hpp"

#include <fmt/format.h>

#include "base/time.hpp"
#include "report/page.hpp"

namespace proctor {
namespace {

constexpr const char* method_text = R"(
## How trials were run and counted

- A plan is hashed before its first trial, and never changes. Strikes, reviews and raised caps are
  appended in `amendments/`. Outside work is graded as it is handed in, with no plan beforehand.
- An agent works in a sandbox, on a repository with one commit, and reaches its model only through
  proctor's gateway. Only its patch and its answer are graded, each check in a fresh sandbox.
- A trial passes when every required check does, and no integrity finding is fatal. One that was cut
  short is incomplete: it counts as attempted, and never passes. One that the machine or a provider
  spoilt is void, and does not count.
- The main table uses the first replicate. Its score is the unweighted pass rate, which time and cost
  never alter. proctor's `docs/protocol.md` has every rule.
- Each trial's `provenance` is `operator`, `vendor-submitted` or `reproduced`. What a vendor submitted
  stays out of the main table.

## What is here

| Path | Holds |
|---|---|
| `manifest.json` | The SHA-256 of every file, and of whatever is withheld |
| `tables/` | The report, the list of tasks, and a row for each trial |
| `runs/N/plan.json` | The plan |
| `runs/N/inputs/` | Each task's prompt, code, checks and locks, and each agent's definition |
| `runs/N/trials/TASK/AGENT/REPLICATE.ATTEMPT/` | The verdict, prompt, patch, answer, logs and trajectory |
)";

std::string limits_text(const PlannedLimits& limits) {
  Strings parts{describe_seconds(limits.timeout_seconds)};
  if (limits.turns) parts.push_back(fmt::format("{} turns", *limits.turns));
  if (limits.tokens) parts.push_back(fmt::format("{} tokens", *limits.tokens));
  if (limits.cost) parts.push_back(fmt::format("${}", *limits.cost));
  if (limits.cpus) parts.push_back(fmt::format("{} CPUs", *limits.cpus));
  if (limits.memory) parts.push_back(describe_size(*limits.memory) + " of memory");
  if (limits.disk) parts.push_back(describe_size(*limits.disk) + " of disk");
  if (limits.processes) parts.push_back(fmt::format("{} processes", *limits.processes));
  return join(parts, ", ");
}

PageSection plan_section(const RunDirectory& run, const std::string& folder) {
  const Plan& plan = run.plan();
  PageSection section{.title = "The plan of " + folder,
                      .table = {{"Agent", "Version", "Model", "Replicates", "Digest"}}};
  for (const PlannedAgent& agent : plan.agents) {
    section.table.push_back({agent.name, agent.version.value_or(""), agent.model.value_or(""),
                             agent.not_tested ? "Not tested" : std::to_string(agent.replicates),
                             agent.digest.substr(0, 12)});
  }
  Strings& lines = section.lines;
  lines.push_back("Digest: " + run.plan_digest());
  lines.push_back(fmt::format("Locked on {} by {}, with proctor {} and {}.", plan.created,
                              plan.operator_name, plan.proctor_version, plan.sandbox));
  if (!plan.preregistered()) {
    lines.emplace_back(
        "It was not fixed before all of its work: that was done elsewhere, attended, "
        "reused or graded again.");
  }
  for (const PlannedJudge& judge : plan.judges) lines.push_back("Judge: " + judge.model);
  return section;
}

PageSection task_section(const Plan& plan, const std::string& folder, const Withheld& withheld) {
  PageSection section{
      .title = "The tasks of " + folder,
      .table = {{"Task", "Pack", "Digest", "Environment", "Limits", "Network", "Withheld"}}};
  for (const PlannedTask& task : plan.tasks) {
    const PlannedEnvironment& environment = task.environment;
    section.table.push_back(
        {task.id, std::string(trim(fmt::format("{} {}", task.pack, task.pack_version))),
         task.digest.substr(0, 12),
         fmt::format("{} ({})", environment.system,
                     environment.digest.value_or("not pinned").substr(0, 12)),
         limits_text(task.limits),
         task.network.is_string() ? task.network.get<std::string>() : json_line(task.network),
         withheld.part_of(task.id).value_or("")});
  }
  return section;
}

std::string commands_text(const Strings& folders, const Strings& scorecards) {
  const std::string report = "proctor report " + join(folders, " ");
  std::string text = "\n## Checking it\n\nIn this folder, with no key and no model:\n\n```sh\n";
  text += "proctor verify .\n";
  for (const char* file : {"report.md", "trials.csv", "trials.jsonl"}) {
    text +=
        fmt::format("{} --format {} | cmp - tables/{}\n", report, split(file, '.').back(), file);
  }
  text += report + " --format json | grep -v '^  \"run\":' | cmp - tables/report.json\n";
  for (const std::string& name : scorecards) {
    text += fmt::format("{} --scorecard {}\n", report,
                        shell_quote(fmt::format("scorecards/{}.toml", name)));
  }
  return text +
         "```\n\n`verify` grades every patch again and recomputes every table. It cannot check "
         "that an "
         "agent wrote\na patch, time and cost, a judge's replies, or anything withheld.\n";
}

}  // namespace

std::string method_page(const std::vector<RunDirectory>& runs, const Manifest& manifest) {
  Page page{
      {.title = "Benchmark results: method", .lines = {"The results are in tables/report.md."}}};
  Strings folders;
  for (const RunDirectory& run : runs) {
    const std::string& folder = folders.emplace_back(bundled_run_folder(folders.size()));
    page.push_back(plan_section(run, folder));
    page.push_back(task_section(run.plan(), folder, manifest.withheld));
  }
  return markdown_text(page) + method_text + commands_text(folders, manifest.scorecards);
}

}  // namespace proctor
