#include "run/request.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "run/admission.hpp"
#include "run/sampling.hpp"
#include "run/sharding.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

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

void draw_sample(std::size_t size, std::uint64_t seed, Entries& entries) {
  const std::int64_t all = std::ssize(entries.tasks);
  entries.tasks = sample_tasks(std::move(entries.tasks), size, seed);
  if (std::ssize(entries.tasks) == all) return;
  entries.sample = {.size = std::ssize(entries.tasks), .of = all, .seed = seed};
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

}  // namespace proctor
