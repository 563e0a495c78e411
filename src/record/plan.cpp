#include "record/plan.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace proctor {
namespace {

Result<std::size_t> position_among(const Strings& names, const std::string& name,
                                   std::string_view noun) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  return bad_input({}, fmt::format("the run has no {} \"{}\"", noun, name), suggest(name, names));
}

}  // namespace

namespace stored {
PROCTOR_JSON_FIELDS(PlannedEnvironment, kind, pinned, system, digest)
}  // namespace stored

void to_json(Json& json, const PlannedEnvironment& environment) {
  stored::to_json(json, environment);
}
void from_json(const Json& json, PlannedEnvironment& environment) {
  stored::from_json(json, environment);
}

PROCTOR_JSON_FIELDS_AND_LATER(PlannedLimits, (timeout_seconds, turns, tokens),
                              (cost, cpus, memory, processes, disk))
PROCTOR_JSON_FIELDS_AND_LATER(PlannedTask,
                              (id, digest, pack, pack_version, category, difficulty, language, tags,
                               environment, limits, network),
                              (must_pass, variants, graded_in_container, host_variables))
PROCTOR_JSON_FIELDS(RefusedTask, task, reason)
PROCTOR_JSON_FIELDS_AND_LATER(PlannedAgent,
                              (name, control, digest, version, model, upstream, replicates),
                              (not_tested, unverified, hosts))
PROCTOR_JSON_FIELDS(PlannedSample, size, of, seed)
PROCTOR_JSON_FIELDS(PlannedShard, index, count, whole)
PROCTOR_JSON_FIELDS(ReusedTrial, task, agent, replicate, plan)
PROCTOR_JSON_FIELDS(PlannedJudge, name, model, upstream, digest)

namespace stored {
PROCTOR_JSON_FIELDS_AND_LATER(Plan,
                              (format, proctor_version, created, sandbox, tasks, agents,
                               masked_folders, regraded_from),
                              (kind, judges, max_cost, prices, sample, reused, shard, refused))
}  // namespace stored

void to_json(Json& json, const Plan& plan) {
  stored::to_json(json, plan);
  json["operator"] = plan.operator_name;
}

void from_json(const Json& json, Plan& plan) {
  stored::from_json(json, plan);
  json.at("operator").get_to(plan.operator_name);
  if (const auto& shard = plan.shard; shard && (shard->index < 1 || shard->index > shard->count ||
                                                shard->count > PlannedShard::most)) {
    throw std::invalid_argument("there is no such shard");
  }
}

std::string trial_name(const Plan& plan, const TrialSlot& slot) {
  const PlannedAgent& agent = plan.agents.at(slot.agent);
  const std::string name = fmt::format("{} {}", plan.tasks.at(slot.task).id, agent.name);
  return agent.replicates > 1 ? fmt::format("{} #{}", name, slot.replicate) : name;
}

Result<TrialSlot> find_slot(const Plan& plan, const std::string& task, const std::string& agent,
                            int replicate) {
  Strings tasks;
  for (const PlannedTask& planned : plan.tasks) tasks.push_back(planned.id);
  Strings agents;
  for (const PlannedAgent& planned : plan.agents) agents.push_back(planned.name);
  TrialSlot slot{.replicate = replicate};
  slot.task = TRY(position_among(tasks, task, "task"));
  if (!agent.empty()) {
    slot.agent = TRY(position_among(agents, agent, "agent"));
  } else if (agents.size() != 1) {
    return bad_input({}, "the run has several agents", "choose with -a: " + join(agents, ", "));
  }
  const int most = plan.agents[slot.agent].replicates;
  if (replicate >= 1 && replicate <= most) return slot;
  return bad_input({}, fmt::format("{} has no replicate {}", agents[slot.agent], replicate),
                   fmt::format("give a number from 1 to {}", most));
}

std::vector<TrialSlot> trial_order(const Plan& plan) {
  int most = 0;
  for (const PlannedAgent& agent : plan.agents) most = std::max(most, agent.replicates);
  std::vector<TrialSlot> slots;
  for (int replicate = 1; replicate <= most; ++replicate) {
    for (std::size_t task = 0; task < plan.tasks.size(); ++task) {
      for (std::size_t agent = 0; agent < plan.agents.size(); ++agent) {
        if (replicate > plan.agents[agent].replicates || plan.agents[agent].not_tested) continue;
        slots.push_back({.task = task, .agent = agent, .replicate = replicate});
      }
    }
  }
  return slots;
}

}  // namespace proctor
