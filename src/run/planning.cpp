#include "run/planning.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

#include "base/installation.hpp"
#include "run/admission.hpp"
#include "run/sampling.hpp"
#include "run/sharding.hpp"
#include "task/harbor_task.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

constexpr int default_replicates = 3;
constexpr const char* judges_folder = "judges";

fs::path agent_folder(const fs::path& inputs, const std::string& name) {
  return inputs / "agents" / file_name_for(name);
}

Result<std::vector<Agent>> read_agents(const RunRequest& request) {
  const ModelChoices& choices = request.choices;
  if (!choices.upstream.empty()) TRY(http::Url::parse(choices.upstream));
  std::vector<Agent> agents;
  for (const std::string& text : request.agents.empty() ? control_names() : request.agents) {
    Agent agent = TRY(load_agent(text, choices));
    if (std::ranges::count(agents, agent.name, &Agent::name) > 0) {
      return bad_input({}, fmt::format("two agents are called \"{}\"", agent.name),
                       "name each once, or give one of them another `name` in its file");
    }
    agents.push_back(std::move(agent));
  }
  const bool any_has_model = std::ranges::any_of(agents, [](const Agent& a) { return !!a.model; });
  if (!any_has_model && !(choices.model.empty() && choices.upstream.empty())) {
    return bad_input({}, "-m and --upstream need an agent that has a model",
                     "add one, as in -a claude-code, or give your agent's file a [model] table");
  }
  return agents;
}

Result<> keep_tasks_out_of_agents(const Entries& entries) {
  for (const Agent& agent : entries.agents) {
    for (const auto& [key, folder] : agent.folders()) {
      const fs::path files = real_path(folder);
      for (const Task& task : entries.tasks) {
        if (!is_within(task.folder, files) && !is_within(files, task.folder)) continue;
        return bad_input(
            {.file = agent.place.file},
            fmt::format("`{}` would show the agent the task in {}", key, task.folder.string()),
            "keep the agent's files in a folder of their own");
      }
    }
  }
  return {};
}

Result<PlannedAgent> plan_agent(const Agent& agent, std::optional<int> replicates) {
  PlannedAgent planned{.name = agent.name,
                       .control = agent.control.has_value(),
                       .version = agent.version,
                       .replicates = replicates.value_or(agent.control ? 1 : default_replicates)};
  planned.digest = TRY(digest_agent(agent));
  planned.model = agent.model_name();
  if (agent.model) planned.upstream = agent.model->upstream;
  if (!agent.unverified.empty()) planned.unverified = agent.unverified;
  for (const HostRule& host : agent.hosts) planned.hosts.push_back(host.text());
  return planned;
}

void draw_sample(std::size_t size, std::uint64_t seed, Entries& entries) {
  const std::int64_t all = std::ssize(entries.tasks);
  entries.tasks = sample_tasks(std::move(entries.tasks), size, seed);
  if (std::ssize(entries.tasks) == all) return;
  entries.sample = {.size = std::ssize(entries.tasks), .of = all, .seed = seed};
}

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

Result<Entries> read_entries(const RunRequest& request, const Cancellation& cancellation) {
  Entries entries;
  entries.tasks = TRY(select_tasks(request.tasks, request.task_globs));
  entries.refused = TRY(admit_tasks(entries.tasks, request.allowed_variables, cancellation));
  if (request.sample) draw_sample(*request.sample, request.seed.value_or(0), entries);
  for (Task& task : entries.tasks) task.environment.prefers_host = request.on_host;
  entries.agents = TRY(read_agents(request));
  TRY(keep_tasks_out_of_agents(entries));
  entries.judges = TRY(judges_for(entries.tasks, request.judge));
  entries.funds = TRY(read_funds(request.prices, request.max_cost, entries.agents, entries.judges));
  TRY(expect_caps_to_hold(entries.funds, entries.tasks, entries.agents, entries.judges));
  if (request.shard) TRY(take_shard(*request.shard, request.replicates, entries));
  return entries;
}

std::vector<fs::path> private_folders(const Entries& entries, const fs::path& run) {
  std::vector<fs::path> folders = private_folders_of(entries.tasks);
  const fs::path own = real_path(run);
  // By default a run's neighbours are other runs.
  folders.push_back(own.parent_path().filename() == "runs" ? own.parent_path() : own);
  return folders;
}

std::vector<fs::path> private_folders(const Entries& entries, const RunDirectory& run) {
  std::vector<fs::path> folders = private_folders(entries, run.path());
  folders.insert(folders.end(), run.plan().masked_folders.begin(), run.plan().masked_folders.end());
  return folders;
}

PlannedEnvironment plan_environment(const Task& task) {
  const SystemRecipe* recipe = task.environment.pinned();
  if (recipe == nullptr) return {.kind = "host", .system = describe_host()};
  return {
      .kind = recipe->kind, .pinned = true, .system = recipe->describe(), .digest = recipe->digest};
}

Result<PlannedTask> plan_task(const Task& task) {
  const Resources& resources = task.limits.resources;
  std::string digest = TRY(digest_task(task)).whole;
  Strings variants;
  std::ranges::transform(task.variants, std::back_inserter(variants), &Task::variant_name);
  return PlannedTask{.id = task.id,
                     .digest = std::move(digest),
                     .pack = task.pack,
                     .pack_version = task.pack_version,
                     .category = task.category,
                     .difficulty = task.difficulty,
                     .language = task.language,
                     .tags = task.tags,
                     .environment = plan_environment(task),
                     .limits = {.timeout_seconds = to_seconds(task.limits.timeout),
                                .turns = task.limits.turns,
                                .tokens = task.limits.tokens,
                                .cost = task.limits.cost,
                                .cpus = resources.cpus,
                                .memory = resources.memory,
                                .processes = resources.processes,
                                .disk = resources.disk},
                     .network = task.environment.network.json(),
                     .must_pass = task.must_pass,
                     .variants = variants,
                     .graded_in_container = task.harbor != nullptr,
                     .host_variables = task.host_variables};
}

std::string operator_name() {
  if (auto chosen = host_variable("PROCTOR_OPERATOR")) return *chosen;
  const passwd* user = getpwuid(geteuid());
  return user != nullptr ? user->pw_name : std::to_string(geteuid());
}

Result<Plan> draft_plan(const Machine& machine, Entries& entries, std::optional<int> replicates) {
  Plan plan{.proctor_version = std::string(proctor_version()),
            .created = utc_now(),
            .operator_name = operator_name(),
            .sandbox = machine.sandbox().name(),
            .max_cost = entries.funds.cap,
            .prices = entries.funds.prices,
            .sample = entries.sample,
            .shard = entries.shard};
  const auto vet_and_plan = [&](std::size_t i) -> Result<PlannedTask> {
    TRY(vet_task(entries.tasks[i], machine.cache().scratch()));
    return plan_task(entries.tasks[i]);
  };
  plan.tasks = TRY(machine.slots().map<PlannedTask>(entries.tasks.size(), vet_and_plan));
  for (const Agent& agent : entries.agents)
    plan.agents.push_back(TRY(plan_agent(agent, replicates)));
  plan.judges = plan_judges(entries.judges);
  plan.refused = entries.refused;
  for (const fs::path& folder : machine.private_folders()) {
    if (is_in_system_folders(folder)) plan.masked_folders.push_back(folder);
  }
  return plan;
}

Result<Plan> make_plan(const Machine& machine, Entries& entries, std::optional<int> replicates) {
  Plan plan = TRY(draft_plan(machine, entries, replicates));
  for (std::size_t i = 0; i < entries.tasks.size(); ++i) {
    Task& task = entries.tasks[i];
    // A system that cannot be built voids its tasks' trials, when they are made ready.
    if (!pin_system(machine, task) && machine.cancellation().cancelled()) return interrupted();
    plan.tasks[i].environment = plan_environment(task);
  }
  return plan;
}

void plan_clients(Plan& plan, const std::vector<Result<ReadyAgent>>& agents) {
  for (std::size_t i = 0; i < agents.size(); ++i) {
    const Result<ReadyAgent>& agent = agents[i];
    plan.agents[i].version = agent ? agent->version : std::nullopt;
    if (agent && agent->obstacle) plan.agents[i].not_tested = agent->obstacle->describe();
  }
}

Result<RunDirectory> lock_plan(const fs::path& path, const Plan& plan, const Entries& entries,
                               const std::vector<ReusedAttempt>& reused) {
  return RunDirectory::create(path, plan, [&](const fs::path& inputs) -> Result<> {
    TRY(copy_tasks(entries.tasks, inputs));
    if (!entries.judges.empty()) TRY(copy_judges(entries.judges, inputs / judges_folder));
    if (!entries.funds.price_file.empty()) TRY(copy_price_file(entries.funds.price_file, inputs));
    TRY(note_origins(entries.tasks, inputs));
    for (const Agent& agent : entries.agents) {
      if (!agent.control) TRY(copy_agent(agent, agent_folder(inputs, agent.name)));
    }
    return copy_reused(reused, path);
  });
}

Result<> add_inputs(const RunDirectory& run, const Entries& entries) {
  if (run.plan().judges.empty() && !entries.judges.empty()) {
    TRY(copy_judges(entries.judges, run.inputs() / judges_folder));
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
    const fs::path folder = agent_folder(inputs, planned.name);
    Agent agent =
        TRY(planned.control ? load_agent(planned.name) : load_agent_file(folder / "agent.toml"));
    if (TRY(digest_agent(agent)) != planned.digest) return changed_since_planning(folder);
    entries.agents.push_back(std::move(agent));
  }
  if (!run.plan().judges.empty())
    entries.judges = TRY(load_judges(inputs / judges_folder / "judges.toml"));
  if (plan_judges(entries.judges) != run.plan().judges)
    return changed_since_planning(inputs / judges_folder);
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
