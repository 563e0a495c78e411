#include "run/stored_inputs.hpp"

#include <algorithm>
#include <cstdio>

#include "task/harbor_task.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

Result<> note_origins(const std::vector<Task>& tasks, const fs::path& inputs) {
  Json origins = read_json_file(inputs / "origins.json").value_or(Json());
  if (!origins.is_object()) origins = Json::object();
  for (const Task& task : tasks) origins[task.id] = task.own_folder().string();
  return write_file_atomically(inputs / "origins.json", json_document(origins));
}

Result<> copy_price_file(const fs::path& file, const fs::path& inputs) {
  const std::string bytes = TRY(read_input_file(file));
  return write_file(inputs / (file.extension() == ".json" ? "prices.json" : "prices.toml"), bytes);
}

// Each folder in `from` moves as a whole, unless `to` has one of its name.
Result<> move_new_folders(const fs::path& from, const fs::path& to) {
  if (!is_folder(from)) return {};
  TRY(make_folders(to));
  const std::vector<Entry> folders = TRY(list_folder(from));
  for (const Entry& folder : folders) {
    if (is_folder(to / folder.path)) continue;
    if (std::rename((from / folder.path).c_str(), (to / folder.path).c_str()) != 0) {
      return errno_failure("write", to / folder.path);
    }
  }
  return {};
}

Failure changed_since_planning(const fs::path& folder) {
  return bad_input({.file = folder}, "this is no longer what the plan was locked with",
                   "restore it from a copy, or start a new run");
}

}  // namespace

fs::path copied_agent_file(const fs::path& inputs, const std::string& name) {
  return inputs / "agents" / file_name_for(name) / "agent.toml";
}

fs::path copied_judges_file(const fs::path& inputs) { return inputs / "judges/judges.toml"; }

Result<RunDirectory> lock_plan(const fs::path& path, const Plan& plan, const Entries& entries,
                               const std::vector<ReusedAttempt>& reused) {
  return RunDirectory::create(path, plan, [&](const fs::path& inputs) -> Result<> {
    TRY(copy_tasks(entries.tasks, inputs));
    if (!entries.judges.empty())
      TRY(copy_judges(entries.judges, copied_judges_file(inputs).parent_path()));
    if (!entries.funds.price_file.empty()) TRY(copy_price_file(entries.funds.price_file, inputs));
    TRY(note_origins(entries.tasks, inputs));
    for (const Agent& agent : entries.agents) {
      if (!agent.control)
        TRY(copy_agent(agent, copied_agent_file(inputs, agent.name).parent_path()));
    }
    return copy_reused(reused, path);
  });
}

Result<> add_inputs(const RunDirectory& run, const Entries& entries) {
  if (run.plan().judges.empty() && !entries.judges.empty()) {
    TRY(copy_judges(entries.judges, copied_judges_file(run.inputs()).parent_path()));
  }
  std::vector<Task> tasks = entries.tasks;
  std::erase_if(tasks, [&](const Task& task) {
    return std::ranges::count(run.plan().tasks, task.id, &PlannedTask::id) > 0;
  });
  if (tasks.empty()) return {};
  // An addition that was cut short may have left a copy, of a task that has changed since.
  for (const Task& task : tasks) TRY(remove_path(copied_task_folder(run.inputs(), task.id)));
  const TempFolder staging = TRY(run.begin_attempt());
  TRY(copy_tasks(tasks, staging.path()));
  for (const char* part : {"sources", "tasks"}) {
    TRY(move_new_folders(staging.path() / part, run.inputs() / part));
  }
  return note_origins(tasks, run.inputs());
}

fs::path origin_of(const RunDirectory& run, const std::string& task_id) {
  return text_member(read_json_file(run.inputs() / "origins.json").value_or(Json()), task_id);
}

Result<Entries> stored_entries(const RunDirectory& run,
                               const std::optional<std::set<std::size_t>>& needed) {
  const fs::path inputs = real_path(run.inputs());
  Entries entries{.sample = run.plan().sample, .shard = run.plan().shard};
  entries.funds = TRY(stored_funds(run));
  entries.refused = run.plan().refused;
  for (const PlannedTask& planned : run.plan().tasks) {
    const fs::path folder = copied_task_folder(inputs, planned.id);
    Task task = TRY(load_task(folder));
    if ((!needed || needed->contains(entries.tasks.size())) &&
        TRY(digest_task(task)).whole != planned.digest) {
      return changed_since_planning(folder);
    }
    allow_host_variables(task, planned.host_variables);
    task.environment.prefers_host = !planned.environment.pinned;
    if (task.environment.recipe) task.environment.recipe->digest = planned.environment.digest;
    entries.tasks.push_back(std::move(task));
  }
  for (const PlannedAgent& planned : run.plan().agents) {
    if (run.plan().kind == "outside") break;  // its agents are only names
    const fs::path file = copied_agent_file(inputs, planned.name);
    Agent agent = TRY(planned.control ? load_agent(planned.name) : load_agent_file(file));
    if (TRY(digest_agent(agent)) != planned.digest)
      return changed_since_planning(file.parent_path());
    entries.agents.push_back(std::move(agent));
  }
  if (!run.plan().judges.empty()) entries.judges = TRY(load_judges(copied_judges_file(inputs)));
  if (plan_judges(entries.judges) != run.plan().judges)
    return changed_since_planning(copied_judges_file(inputs).parent_path());
  return entries;
}

Result<> switch_to_stored_tasks(Lineup& lineup, const RunDirectory& run) {
  Entries stored = TRY(stored_entries(run));
  for (std::size_t i = 0; i < lineup.tasks.size(); ++i) {
    Result<ReadyTask>& ready = lineup.tasks[i];
    if (!ready) continue;
    if (ready->digest() != run.plan().tasks[i].digest)
      return changed_since_planning(ready->task.folder);
    const std::vector<Task> variants = variants_of(stored.tasks[i]);
    for (std::size_t k = 0; k < ready->variants.size(); ++k)
      ready->variants[k].task = variants.at(k);
    ready->task = std::move(stored.tasks[i]);
  }
  return {};
}

}  // namespace proctor
