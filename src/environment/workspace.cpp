#include "environment/workspace.hpp"

#include <set>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "environment/setup.hpp"
#include "environment/whole_system.hpp"
#include "tree/apply.hpp"
#include "tree/export.hpp"
#include "tree/foreign_index.hpp"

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

// What was built in the image stays in the workspace, and out of the commit.
Result<Scan> take_from_image(const Machine& machine, const Task& task,
                             const Environment& environment, const fs::path& tree) {
  const TempFolder scratch = TRY(machine.temp_folder());
  const fs::path folder = environment.root / environment.workspace.substr(1);
  TRY(copy_folder(folder, tree, FileTimes::keep,
                  [](const Entry& entry) { return entry.name() != ".git"; }));
  if (!task.source.patch.empty()) {
    TRY(plant_patch(task.source.patch, tree, scratch.path()));
    TRY(level_file_times(tree));
  }
  const Listing tracked = TRY(tracked_in(folder, scratch.path()));
  return scan_workspace(tree, {.known = &tracked, .include = task.include});
}

Result<Scan> take_source(const Machine& machine, const Task& task, const Environment& environment,
                         const fs::path& tree) {
  if (!task.source.image.empty()) return take_from_image(machine, task, environment, tree);
  TRY(lay_out_source(machine, task, tree));
  return scan_workspace(tree, {});
}

Result<std::string> workspace_in_image(const TaskSource& source, const WholeSystem& system) {
  std::string path = source.image == "." ? system.working_folder : source.image;
  const fs::path root = real_path(system.environment.root);
  const fs::path folder = root / path.substr(1);
  if (path != "/" && is_folder(folder) && real_path(folder) == folder) return path;
  return failure(
      fmt::format("the image has no folder {} that could be a workspace", path),
      "give [source] `image` the folder that holds the code, by a path with no link in it");
}

Result<Workspace> empty_workspace(const Machine& machine, const Task& task) {
  const EnvironmentSettings& settings = task.environment;
  const SystemRecipe* recipe = settings.pinned();
  Workspace workspace;
  if (recipe == nullptr) {
    workspace.environment = TRY(host_environment(machine));
    TRY(add_tools(workspace.environment, machine, settings.tools, settings.tools_place));
    return workspace;
  }
  const System system = TRY(obtain_system(machine, *recipe));
  workspace.system = system.digest;
  if (!recipe->is_whole) {
    workspace.environment = TRY(pinned_environment(machine, system));
    return workspace;
  }
  const WholeSystem whole = TRY(open_whole(machine, system));
  workspace.environment = whole.environment;
  if (!task.harbor) workspace.environment.workspace = TRY(workspace_in_image(task.source, whole));
  return workspace;
}

Result<> build_workspace(const Machine& machine, const Task& task, const Environment& environment,
                         const fs::path& folder) {
  const fs::path tree = folder / "tree";
  const Scan source = TRY(take_source(machine, task, environment, tree));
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
  if (!task.source.git.empty()) task.source.commit = TRY(resolve_commit(revision_of(task.source)));
  return {};
}

Result<> pin_system(const Machine& machine, Task& task) {
  std::optional<SystemRecipe>& recipe = task.environment.recipe;
  if (!recipe || task.environment.pinned() == nullptr) return {};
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
  Workspace workspace = TRY(empty_workspace(machine, task));
  if (task.harbor) return workspace;
  Environment& environment = workspace.environment;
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
