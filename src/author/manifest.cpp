#include "author/manifest.hpp"

#include <fmt/format.h>

#include "grade/task_lock.hpp"
#include "task/contents.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

std::string prose_cell(std::string_view text) {
  std::string cell;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&").contains(c)) cell += '\\';
    cell += c == '\n' ? ' ' : c;
  }
  return cell.empty() ? "-" : cell;
}

std::string code_cell(std::string_view text) {
  if (trim(text).empty() || text.contains('`')) return prose_cell(trim(text));
  return "`" + replace_all(replace_all(trim(text), "\n", " "), "|", "\\|") + "`";
}

std::string condition_of(const Check& check) {
  if (const auto* cases = std::get_if<CasesCheck>(&check.how)) {
    return counted(cases->cases.size(), "sealed case");
  }
  if (const auto* structure = std::get_if<StructureCheck>(&check.how)) {
    return counted(structure->assertions.size(), "structure assertion");
  }
  if (const auto* mutation = std::get_if<MutationCheck>(&check.how)) {
    const std::size_t named = mutation->must_kill.size();
    return fmt::format("valid tests that kill {:.0f}% of the mutants{}", mutation->threshold * 100,
                       named == 0 ? "" : fmt::format(", {} of them required", named));
  }
  return check.kind == "tests" ? "every expected test"
                               : fmt::format("the {} \"{}\"", check.kind, check.name);
}

std::string pass_condition(const Task& task) {
  Strings conditions;
  for (const Check& check : task.checks) {
    if (!check.required) continue;
    const std::string condition = condition_of(check);
    if (conditions.empty() || conditions.back() != condition) conditions.push_back(condition);
  }
  return join(conditions, "; ");
}

// It is known only once the set-up has run, so it comes from the lock.
Result<std::string> base_commit(const Task& task) {
  const std::optional<TaskLock> lock = read_lock(task.lock_file());
  const bool is_current = lock && lock->task_digest == TRY(digest_task(task)).whole;
  return is_current && lock->base_commit ? code_cell(lock->base_commit->substr(0, 12))
                                         : "not validated";
}

Result<std::string> manifest_row(const Task& task) {
  const std::string link = task.own_folder().lexically_relative(task.pack_folder);
  const NetworkPolicy& network = task.environment.network;
  const std::string usual = network.open ? "open" : "none";
  const std::string commit = TRY(base_commit(task));
  const Strings cells{fmt::format("[{}](<{}>)", prose_cell(task.id), link),
                      prose_cell(task.category),
                      prose_cell(task.difficulty.value_or("")),
                      prose_cell(task.language.value_or("")),
                      prose_cell(task.capability),
                      prose_cell(pass_condition(task)),
                      code_cell(task.environment.lockfile),
                      commit,
                      code_cell(task.environment.setup),
                      code_cell(task.public_test),
                      describe_seconds(to_seconds(task.limits.timeout)),
                      prose_cell(network.hosts.empty() ? usual : join(network.host_names(), ", "))};
  return fmt::format("| {} |\n", join(cells, " | "));
}

}  // namespace

Result<std::string> pack_manifest(const std::vector<Task>& tasks) {
  const fs::path& folder = tasks.at(0).pack_folder;
  if (folder.empty() ||
      std::ranges::count(tasks, folder, &Task::pack_folder) != std::ssize(tasks)) {
    return bad_input({}, "a manifest is of one pack", "give one folder that holds a pack.toml");
  }
  const PackStatement pack = TRY(read_pack_statement(folder));
  std::string text = fmt::format("# {}\n\n", prose_cell(trim(pack.name + " " + pack.version)));
  const auto state = [&text](std::string_view label, const std::string& words) {
    if (!words.empty()) text += fmt::format("{}{}\n\n", label, prose_cell(trim(words)));
  };
  state("", pack.description);
  state("**Cut-off date:** ", pack.cutoff);
  state("**Limits:** ", pack.limits);
  state("**Canary:** ", pack.canary);
  text +=
      "| Id | Category | Difficulty | Language | Capability | Passes with | Lockfile | Base commit "
      "| Set-up | Public tests | Timeout | Network |\n"
      "|---|---|---|---|---|---|---|---|---|---|---|---|\n";
  for (const Task& task : with_variants(tasks)) text += TRY(manifest_row(task));
  return text + "\n`proctor list --manifest` writes this page.\n";
}

}  // namespace proctor
