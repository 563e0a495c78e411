#include "environment/workspace.hpp"

#include <set>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "environment/setup.hpp"
#include "environment/system.hpp"
#include "tree/apply.hpp"
#include "tree/export.hpp"

namespace proctor {
namespace {

// The last version of proctor that changed what a prepared workspace holds. Raising it makes every
// task.lock stale.
constexpr const char* preparation_version = "0.1.0";

Revision revision_of(const TaskSource& source) {
  return {.repository = source.git, .name = source.commit, .place = source.place};
}

void point_at_dependencies(Variables& variables) {
  variables.insert({{"PYTHONUSERBASE", "/deps/python"},
                    {"GOMODCACHE", "/deps/go/modules"},
                    {"GOCACHE", "/deps/go/build"},
                    {"CARGO_HOME", "/deps/cargo"}});
  variables["PATH"] = "/deps/python/bin:" + variables["PATH"];
}

Result<> lay_out_source(const Machine& machine, const Task& task, const fs::path& tree) {
  const TempFolder scratch = TRY(machine.temp_folder());
  const TaskSource& source = task.source;
  if (source.folder.empty()) {
    TRY(export_commit(revision_of(source), tree, scratch.path(), machine.cancellation()));
  } else {
    TRY(copy_folder(source.folder, tree, FileTimes::renew, authored_files(source.folder)));
  }
  if (!source.patch.empty()) TRY(plant_patch(source.patch, tree, scratch.path()));
  return level_file_times(tree);
}

Result<> build_workspace(const Machine& machine, const Task& task, const Environment& environment,
                         const fs::path& folder) {
  const fs::path tree = folder / "tree";
  TRY(lay_out_source(machine, task, tree));
  const Scan source = TRY(scan_workspace(tree, {}));
  TRY(make_repository(tree, source));
  Scan ready = source;
  if (task.environment.has_setup()) {
    TRY(set_workspace_up(machine, task, environment, source.files, folder));
    const ScanRules rules{.known = &source.files, .include = task.include, .repair_modes = true};
    ready = TRY(scan_workspace(tree, rules));
    TRY(make_repository(tree, ready));
  }
  TRY(write_file(folder / "description", task.id));
  TRY(save_baseline(folder, ready, source.files));
  return machine.sandbox().adopt(tree);
}

}  // namespace

Result<> pin_source(Task& task) {
  if (task.source.folder.empty())
    task.source.commit = TRY(resolve_commit(revision_of(task.source)));
  return {};
}

Result<> pin_system(const Machine& machine, Task& task) {
  std::optional<SystemRecipe>& recipe = task.environment.recipe;
  if (!recipe || task.environment.prefers_host) return {};
  System system = TRY(obtain_system(machine, *recipe));
  recipe->digest = system.digest;
  recipe->versions = std::move(system.packages);
  return {};
}

std::vector<fs::path> private_folders_of(const std::vector<Task>& tasks) {
  std::set<fs::path> folders;
  for (const Task& task : tasks) {
    folders.insert({task.folder, task.pack_folder, task.source.folder});
    if (task.source.is_local_git()) folders.emplace(task.source.git);
  }
  folders.erase("");
  return {folders.begin(), folders.end()};
}

Result<Workspace> prepare_workspace(const Machine& machine, const Task& task,
                                    const std::string& source_digest) {
  const EnvironmentSettings& settings = task.environment;
  const bool has_setup = settings.has_setup();
  Workspace workspace;
  Environment& environment = workspace.environment;
  if (const SystemRecipe* recipe = settings.pinned()) {
    const System system = TRY(obtain_system(machine, *recipe));
    environment = TRY(pinned_environment(machine, system));
    workspace.system = system.digest;
  } else {
    environment = TRY(host_environment(machine));
    TRY(add_tools(environment, machine, settings.tools, settings.tools_place));
  }
  if (has_setup) point_at_dependencies(environment.variables);
  const std::string search_path = environment.variables["PATH"];
  for (const auto& [name, value] : settings.variables) {
    environment.variables[name] = replace_all(value, "${PATH}", search_path);
  }

  workspace.digest = Digest()
                         .field(preparation_version)
                         .field(source_digest)
                         .field(environment.identity)
                         .field(settings.setup + describe_install_steps(settings.install))
                         .field(json_line({settings.variables, task.include}))
                         .hex();
  const fs::path folder = TRY(machine.cache().obtain(
      "workspaces", workspace.digest, machine.cancellation(),
      [&](const fs::path& draft) { return build_workspace(machine, task, environment, draft); }));
  workspace.baseline = TRY(load_baseline(folder, task.include));

  if (!settings.lockfile.empty() && !workspace.baseline.before_setup.contains(settings.lockfile)) {
    return bad_input(settings.lockfile_place,
                     fmt::format("the workspace has no lockfile \"{}\"", settings.lockfile),
                     "give its path from the top of the workspace");
  }
  if (has_setup) {
    environment.spec.layered_mounts.push_back(
        {.layers = {{.folder = folder / "deps"}}, .target = dependencies_folder});
  }
  return workspace;
}

}  // namespace proctor
