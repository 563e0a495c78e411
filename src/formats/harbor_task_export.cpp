#include "formats/harbor_task_export.hpp"

#include <sys/stat.h>

#include <cmath>

#include <fmt/format.h>

#include "base/files.hpp"
#include "formats/harbor_task_export_image.hpp"
#include "formats/harbor_task_export_tests.hpp"
#include "formats/output_folder.hpp"
#include "record/run_directory.hpp"
#include "task/pack.hpp"
#include "task/prompt.hpp"

namespace proctor::harbor_export {
namespace {

Result<> write_solution(const Submission& reference, const fs::path& folder) {
  TRY(make_folders(folder));
  std::string script = "#!/bin/sh\nset -e\ncd /workspace\n";
  if (!reference.patch.empty()) {
    TRY(write_file(folder / "reference.patch", reference.patch));
    script += "git apply --whitespace=nowarn /solution/reference.patch\n";
  }
  if (reference.answer) {
    TRY(write_file(folder / "reference.answer", *reference.answer));
    script += "cp /solution/reference.answer /logs/agent/answer.txt\n";
  }
  TRY(write_file(folder / "solve.sh", script));
  return chmod((folder / "solve.sh").c_str(), 0755) == 0
             ? Result<>()
             : errno_failure("change", folder / "solve.sh");
}

// The policy is for the agent's phase alone, since Harbor first installs the agent from the
// network.
Json agent_table(const Task& task, const Choices& choices, ExportedTask& exported) {
  const NetworkPolicy& network = task.environment.network;
  Json table{{"timeout_sec", to_seconds(task.limits.timeout)}};
  if (network.open || choices.open_network) return table;
  table["network_mode"] = network.hosts.empty() ? "no-network" : "allowlist";
  for (const HostRule& rule : network.hosts) {
    table["allowed_hosts"].push_back(rule.host);
    if (rule.port) exported.laxer.push_back("the agent may reach any port of " + rule.host);
  }
  return table;
}

Json environment_table(const Task& task, ExportedTask& exported) {
  const Limits& limits = task.limits;
  const auto builds = static_cast<double>(task.environment.install.size() + 1);
  Json table{{"workdir", "/workspace"},
             {"build_timeout_sec", builds * to_seconds(task.environment.setup_timeout)}};
  if (const auto cpus = limits.resources.cpus)
    table["cpus"] = *cpus == std::floor(*cpus) ? Json(std::lround(*cpus)) : Json(*cpus);
  if (const auto memory = limits.resources.memory) table["memory_mb"] = *memory >> 20;
  Strings lost;
  if (limits.turns) lost.emplace_back("turns");
  if (limits.tokens) lost.emplace_back("tokens");
  if (limits.cost) lost.emplace_back("cost");
  if (limits.resources.processes) lost.emplace_back("processes");
  if (limits.resources.disk) lost.emplace_back("disk");
  if (!lost.empty()) exported.laxer.push_back("nothing enforces the limits on " + join(lost, ", "));
  return table;
}

Json harbor_settings(const ReadyTask& ready, const Choices& choices, double grading_seconds,
                     ExportedTask& exported) {
  const Task& task = ready.task;
  Json metadata{{"category", task.category},
                {"tags", task.tags},
                {"proctor_task", task.id},
                {"proctor_digest", ready.digest()}};
  if (task.difficulty) metadata["difficulty"] = *task.difficulty;
  if (task.language) metadata["language"] = *task.language;
  Json verifier{{"timeout_sec", grading_seconds}};
  if (choices.open_network) {
    exported.laxer.emplace_back("the agent and the checks can reach the whole network");
  } else {
    verifier["network_mode"] = "no-network";
  }
  return {{"schema_version", "1.4"},
          {"metadata", metadata},
          {"agent", agent_table(task, choices, exported)},
          {"environment", environment_table(task, exported)},
          {"verifier", verifier}};
}

// A pack's canary goes with its tasks, where no agent reads it.
Result<std::string> canary_comment(const Task& task) {
  if (task.pack_folder.empty()) return "";
  const std::string canary = TRY(read_pack_statement(task.pack_folder)).canary;
  return canary.empty() ? ""
                        : fmt::format("# Benchmark data, to be kept out of training. Canary: {}\n",
                                      replace_all(canary, "\n", " "));
}

Result<Workspace> source_of(const Machine& machine, Task task) {
  task.environment.setup.clear();
  task.environment.install.clear();
  return prepare_workspace(machine, task, TRY(digest_task(task)).source);
}

Result<> expect_native(const Task& task) {
  if (task.harbor)
    return bad_input({}, "it is a Harbor task already", "give Harbor its folder as it is");
  if (task.source.image.empty()) return {};
  return cannot_express("a workspace that is taken from an image",
                        "give Harbor the task that this was imported from");
}

Result<> export_task(const Machine& machine, Task task, const Choices& choices,
                     const fs::path& folder, ExportedTask& exported) {
  exported.laxer = {
      "the checks run in the agent's own container, where it can change the system and its "
      "dependencies",
      "no integrity rule inspects the patch; `allow` and `tests = \"only\"` bind only files that "
      "exist",
      "work that runs out of time is still graded"};
  TRY(expect_native(task));
  TRY(expect_a_system_to_build_on(task, choices));
  const Strings checks = TRY(choose_checks(task, choices, exported));
  TRY(vet_task(task, machine.cache().scratch()));
  const ReadyTask ready = TRY(make_ready(machine, task));
  const Workspace source = TRY(source_of(machine, task));

  TRY(write_environment(task, choices, source.baseline.tree, folder / "environment", exported));
  const double grading_seconds = TRY(write_tests(ready, checks, source.baseline, folder / "tests"));
  if (task.has_reference) {
    TRY(write_solution(ready.reference, folder / "solution"));
  } else {
    exported.notes.emplace_back("it has no reference solution, so Harbor's oracle cannot run it");
  }
  const std::string canary = TRY(canary_comment(task));
  TRY(write_file(folder / "task.toml", canary + readable_toml_text(harbor_settings(
                                                    ready, choices, grading_seconds, exported))));
  std::erase_if(task.checks,
                [&](const Check& check) { return std::ranges::count(checks, check.name) == 0; });
  return write_file(folder / "instruction.md", prompt_for_agent(task, ready.test_paths));
}

}  // namespace

Failure cannot_express(std::string_view feature, std::string remedy) {
  return bad_input({}, fmt::format("an exported task cannot have {}", feature), std::move(remedy));
}

Result<std::vector<ExportedTask>> export_tasks(const Machine& machine,
                                               const std::vector<Task>& tasks,
                                               const Choices& choices, const fs::path& output,
                                               Observer& observer) {
  TRY(RunDirectory::expect_free(output));
  const fs::path place = real_path(output);
  for (const fs::path& own : private_folders_of(tasks)) {
    if (!is_within(place, own) || is_folder(own / ".git")) continue;
    return bad_input({.file = output}, "this folder lies among the tasks",
                     "choose one elsewhere with -o");
  }
  OutputFolder top = TRY(OutputFolder::begin(output));
  std::vector<ExportedTask> account;
  for (const Task& task : tasks) {
    const Activity activity(observer, task.id, "exporting");
    const fs::path folder = tasks.size() == 1 ? top.draft() : top.draft() / file_name_for(task.id);
    const Result<> written = export_task(machine, task, choices, folder,
                                         account.emplace_back(ExportedTask{.id = task.id}));
    if (written) continue;
    if (written.error().kind == Error::Kind::interrupted) return Failure(written.error());
    account.back() = {.id = task.id, .refusal = written.error().describe()};
    TRY(remove_path(folder));
  }
  const bool has_none =
      std::ranges::all_of(account, [](const auto& task) { return task.refusal.has_value(); });
  if (!has_none) TRY(top.finish());
  return account;
}

}  // namespace proctor::harbor_export
