#include "run/planning.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>

#include "base/installation.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

constexpr int default_replicates = 3;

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

}  // namespace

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

}  // namespace proctor
