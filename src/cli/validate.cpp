#include <algorithm>

#include <fmt/format.h>

#include "atif/atif.hpp"
#include "author/validation.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/verbs.hpp"
#include "report/columns.hpp"
#include "task/harbor_task.hpp"
#include "task/pack.hpp"

namespace proctor::cli {
namespace {

Json validation_json(const Validation& validation) {
  constexpr std::array lock_names{"none", "stale", "current"};
  Json problems = Json::array();
  for (const Problem& problem : validation.problems) {
    problems.push_back(
        {{"kind", problem.kind}, {"message", problem.message}, {"remedy", problem.remedy}});
  }
  Json proofs = Json::array();
  for (const Proof& proof : validation.proofs) {
    proofs.push_back({{"name", proof.name},
                      {"should_pass", proof.should_pass},
                      {"runs", proof.runs},
                      {"passes", proof.passes}});
  }
  return {{"task", validation.task},
          {"valid", validation.valid()},
          {"problems", problems},
          {"warnings", validation.warnings},
          {"proofs", proofs},
          {"earlier_lock", lock_names.at(std::to_underlying(validation.earlier_lock))}};
}

std::string validation_text(const Validation& validation) {
  const auto count = [&](std::string_view prefix) {
    return static_cast<std::size_t>(std::ranges::count_if(
        validation.proofs, [&](const Proof& proof) { return proof.name.starts_with(prefix); }));
  };
  std::string text = indented(
      validation.valid()
          ? fmt::format("{}: valid. Passed: {}. Failed: {} and {}.", validation.task,
                        counted(count("solutions/"), "right solution"),
                        counted(count("wrong/"), "wrong one"), counted(count("cheat:"), "cheat"))
          : fmt::format("{}: NOT VALID", validation.task),
      "");
  for (const Problem& problem : validation.problems) {
    text += indented(problem.message, "  ");
    if (!problem.remedy.empty()) text += indented("remedy: " + problem.remedy, "    ");
  }
  for (const std::string& warning : validation.warnings)
    text += indented("warning: " + warning, "  ");
  return text;
}

Result<std::vector<Validation>> validate_all(const Machine& machine, const std::vector<Task>& tasks,
                                             int repeats) {
  Progress progress;
  return machine.slots().map<Validation>(tasks.size(), [&](std::size_t i) {
    const Activity activity(progress, tasks[i].id, "validating");
    return validate_task(machine, tasks[i], repeats);
  });
}

bool is_trajectory_file(const std::string& name) {
  const std::string ending = lower_case(fs::path(name).extension().string());
  return (ending == ".json" || ending == ".jsonl") && !is_folder(name);
}

Result<Exit> validate_trajectories(const Strings& files, const Session& session) {
  Json list = Json::array();
  std::string text;
  bool all_are_valid = true;
  for (const std::string& file : files) {
    const Strings problems = atif::problems_in(TRY(read_text_file(file)));
    list.push_back({{"file", file}, {"valid", problems.empty()}, {"problems", problems}});
    text += indented(file + (problems.empty() ? ": valid ATIF" : ": NOT VALID"), "");
    for (const std::string& problem : problems) text += indented(problem, "  ");
    all_are_valid = all_are_valid && problems.empty();
  }
  TRY(print(session.json ? json_document({{"trajectories", list}}) : text));
  return all_are_valid ? Exit::done : Exit::said_no;
}

}  // namespace

Result<Exit> validate(const ValidateOptions& options, const Session& session) {
  if (std::ranges::all_of(options.tasks, is_trajectory_file))
    return validate_trajectories(options.tasks, session);
  std::vector<Task> tasks = with_variants(TRY(select_tasks(options.tasks, options.task_globs)));
  for (Task& task : tasks) {
    task.environment.prefers_host = options.machine.on_host();
    allow_host_variables(task, options.allowed_variables);
  }
  const auto machine = TRY(open_machine(session, private_folders_of(tasks), options.machine));
  for (Task& task : tasks) TRY(vet_task(task, machine->cache().scratch()));
  const std::vector<Validation> validations = TRY(validate_all(*machine, tasks, options.repeats));

  Json list = Json::array();
  std::string text;
  for (const Validation& validation : validations) {
    list.push_back(validation_json(validation));
    text += validation_text(validation);
  }
  TRY(print(session.json ? json_document({{"tasks", list}}) : text));
  return std::ranges::all_of(validations, &Validation::valid) ? Exit::done : Exit::said_no;
}

}  // namespace proctor::cli
