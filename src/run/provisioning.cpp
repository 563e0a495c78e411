#include "run/provisioning.hpp"

#include "environment/system.hpp"
#include "run/planning.hpp"
#include "task/harbor_task.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

// Before anything is built, since tasks share recipes.
Result<> forget_systems(const Machine& machine, std::vector<Task>& tasks) {
  for (Task& task : tasks) {
    std::optional<SystemRecipe>& recipe = task.environment.recipe;
    if (!recipe || task.environment.pinned() == nullptr) continue;
    recipe->versions.clear();
    TRY(refile_recipe(machine.cache(), TRY(recipe_key(*recipe)), ""));
  }
  return {};
}

Result<> provide_system(const Machine& machine, SystemRecipe& recipe, Locks locks,
                        Provision& provision, Shipment& shipment) {
  const System system = TRY(obtain_system(machine, recipe));
  const auto file_it = [&]() -> Result<> {
    shipment.recipes[TRY(recipe_key(recipe))] = system.digest;
    return {};
  };
  TRY(file_it());
  if (locks != Locks::leave && TRY(lock_packages(machine, recipe, system))) {
    provision.lock_written = recipe.lock_file;
    TRY(file_it());
  }
  recipe.digest = system.digest;
  shipment.entries.insert(system.root.parent_path().lexically_relative(machine.cache().root()));
  return {};
}

Result<> provide_task(const Machine& machine, Task& task, Locks locks, Provision& provision,
                      Shipment& shipment) {
  if (const Result<> supported = expect_supported(task); !supported) {
    return failure(supported.error().cause, supported.error().remedy);
  }
  if (std::optional<SystemRecipe>& recipe = task.environment.recipe;
      recipe && task.environment.pinned() != nullptr) {
    TRY(provide_system(machine, *recipe, locks, provision, shipment));
  }
  if (task.harbor) {
    for (SystemRecipe& recipe : task.harbor->verifier_recipes()) {
      TRY(provide_system(machine, recipe, locks, provision, shipment));
    }
    return {};
  }
  for (const Task& one : with_variants({task})) {
    const Workspace workspace = TRY(prepare_workspace(machine, one, TRY(digest_task(one)).source));
    shipment.entries.insert(
        workspace.baseline.tree.parent_path().lexically_relative(machine.cache().root()));
  }
  return {};
}

}  // namespace

Result<std::vector<Provision>> provide_for(const Machine& machine, std::vector<Task>& tasks,
                                           Locks locks, Observer& observer, Shipment& shipment) {
  for (Task& task : tasks) TRY(vet_task(task, machine.cache().scratch()));
  if (locks == Locks::update) TRY(forget_systems(machine, tasks));
  std::vector<Provision> provisions;
  for (Task& task : tasks) {
    const Activity activity(observer, task.id, "preparing");
    Provision provision{.task = task.id};
    const Result<> provided = provide_task(machine, task, locks, provision, shipment);
    if (!provided && provided.error().kind != Error::Kind::system) return Failure(provided.error());
    if (!provided) provision.error = provided.error();
    provision.environment = plan_environment(task);
    provisions.push_back(std::move(provision));
  }
  return provisions;
}

Result<> provide_clients(const Machine& machine, const std::vector<Agent>& agents,
                         Observer& observer, Shipment& shipment) {
  const std::vector<Result<ReadyAgent>> equipped = TRY(equip_agents(machine, agents, observer));
  for (const Result<ReadyAgent>& agent : equipped) {
    if (!agent) return Failure(agent.error());
    if (agent->obstacle) return Failure(*agent->obstacle);
    if (agent->client.empty()) continue;
    shipment.entries.insert(agent->client.lexically_relative(machine.cache().root()));
  }
  return {};
}

}  // namespace proctor
