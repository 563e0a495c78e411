#include "environment/system.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include <fmt/format.h>

#include "base/archive.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "environment/host.hpp"
#include "environment/root_files.hpp"
#include "environment/system_builders.hpp"
#include "environment/whole_system.hpp"

namespace proctor {
namespace {

// Each sandbox has its own, so nothing that an image keeps there would be seen.
constexpr std::array supplied_folders{"agent",      "client", "deps",    "dev",
                                      "home/agent", "proc",   "proctor", "run",
                                      "sys",        "tmp",    "var/tmp", "workspace"};

// Leaves no trace of the machine that built it, and makes the places that get mounted over.
Result<> normalise(const fs::path& root) {
  for (const char* folder : {"etc", "home", "var"}) TRY(ensure_real_folder(root / folder));
  for (const char* folder : supplied_folders) TRY(remove_path(root / folder));
  TRY(remove_path(root / ".dockerenv"));
  TRY(make_folders(root / "var/tmp"));
  for (const std::string_view name : {"passwd", "group", "hosts", "hostname", "resolv.conf"}) {
    const fs::path file = root / "etc" / name;
    const bool is_kept = name == "passwd" || name == "group";
    const std::string text = is_kept ? read_untrusted_file(file, mebibyte).value_or("") : "";
    TRY(replace_with_file(file, text));
  }
  for (const char* folder : {"etc", "home", "var", "var/tmp"}) chmod((root / folder).c_str(), 0755);
  return {};
}

Variables variables_of_image(const Json& config) {
  Variables variables;
  for (const Json& entry : member(config, "Env")) {
    const std::string text = entry.is_string() ? entry.get<std::string>() : "";
    const std::size_t equals = text.find('=');
    if (equals != std::string::npos) variables[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return variables;
}

Result<std::string> build_system(const Machine& machine, const SystemRecipe& recipe) {
  TRY(machine.go_online_to("build " + recipe.describe()));
  const auto started = Clock::now();
  machine.tell(recipe.describe() + ": building the environment, which is done once");
  const TempFolder scratch = TRY(machine.temp_folder());
  TempFolder draft = TRY(machine.temp_folder());
  System system{.description = recipe.describe(), .root = draft.path() / "root"};
  const fs::path tar = scratch.path() / "root.tar";
  Json config;
  if (recipe.kind == "debian") {
    TRY(bootstrap_debian(machine, recipe, tar));
  } else {
    config = TRY(flatten_image(machine, recipe, tar));
    system.variables = variables_of_image(config);
  }

  machine.tell(recipe.describe() + ": unpacking");
  TRY(make_folders(system.root));
  const UniqueFd archive = TRY(open_file(tar, O_RDONLY));
  TRY(extract_archive(archive.get(), system.root, machine.cancellation()));
  TRY(recipe.is_whole ? keep_whole(system.root, config) : normalise(system.root));
  if (recipe.kind == "debian") system.packages = TRY(tidy_debian(system.root));
  system.digest = TRY(system.measure());
  TRY(write_file(draft.path() / "system.json", json_document({{"digest", system.digest},
                                                              {"description", system.description},
                                                              {"variables", system.variables},
                                                              {"packages", system.packages}})));
  TRY(machine.cache().keep("systems", system.digest, draft));
  machine.tell(fmt::format("{}: built {} in {}", recipe.describe(), system.digest.substr(0, 12),
                           describe_seconds(seconds_since(started))));
  return system.digest;
}

void warn_of_drift(const Machine& machine, const SystemRecipe& recipe, const System& system) {
  Strings moved;
  for (const auto& [name, version] : system.packages) {
    const auto locked = recipe.versions.find(name);
    if (locked != recipe.versions.end() && locked->second != version) moved.push_back(name);
  }
  if (moved.empty()) return;
  machine.tell(
      fmt::format("warning: the mirror lacks the locked version of {}, so its own was used: {}",
                  counted(moved.size(), "package"), abridge(join(moved, ", "), 200)));
}

Result<System> system_from_recipe(const Machine& machine, const SystemRecipe& recipe) {
  const Cache& cache = machine.cache();
  const std::string key = TRY(recipe_key(recipe));
  const auto system_of = [&cache](const fs::path& filed) {
    return cache.find("systems", read_file(filed / "digest").value_or("none"));
  };
  // Somebody may have deleted the system alone.
  if (const auto filed = cache.find("recipes", key); filed && !system_of(*filed)) {
    TRY(refile_recipe(cache, key, ""));
  }
  bool is_new = false;
  const auto build = [&](const fs::path& folder) -> Result<> {
    is_new = true;
    return write_file(folder / "digest", TRY(build_system(machine, recipe)));
  };
  const fs::path filed = TRY(cache.obtain("recipes", key, machine.cancellation(), build));
  System system = TRY(System::read(system_of(filed).value_or(filed)));
  if (is_new) warn_of_drift(machine, recipe, system);
  return system;
}

}  // namespace

Result<System> System::read(const fs::path& folder) {
  const fs::path file = folder / "system.json";
  const Json json = TRY(read_json_file(file));
  System system{.digest = text_member(json, "digest"),
                .description = text_member(json, "description"),
                .root = folder / "root"};
  system.variables = TRY(from_stored_json<Variables>(member(json, "variables"), file));
  system.packages = TRY(from_stored_json<Variables>(member(json, "packages"), file));
  return system;
}

Result<std::string> System::measure() const {
  const std::string files = TRY(digest_folder(root));
  return Digest().field(files).field(json_line(variables)).hex();
}

Result<std::string> recipe_key(const SystemRecipe& recipe) {
  Strings packages = recipe.packages;
  std::ranges::sort(packages);
  const std::string context = recipe.dockerfile.empty() ? "" : TRY(recipe.digest_context());
  Json parts{host_architecture(), recipe.suite, packages, recipe.versions, recipe.image, context};
  if (recipe.is_whole) parts.push_back("whole");
  return sha256(json_line(parts));
}

Result<> refile_recipe(const Cache& cache, const std::string& key, const std::string& digest) {
  if (const auto filed = cache.find("recipes", key)) TRY(cache.discard(*filed));
  if (digest.empty()) return {};
  TempFolder draft = TRY(cache.scratch().folder());
  TRY(write_file(draft.path() / "digest", digest));
  TRY(cache.keep("recipes", key, draft));
  return {};
}

Result<System> obtain_system(const Machine& machine, const SystemRecipe& recipe) {
  if (const auto kept = machine.cache().find("systems", recipe.digest.value_or("none"))) {
    return System::read(*kept);
  }
  Result<System> system = system_from_recipe(machine, recipe);
  if (!system) {
    Error error = system.error().while_doing("cannot build " + recipe.describe());
    // Whatever the cause, it is only this task's trials that cannot run.
    if (error.kind == Error::Kind::input) error.kind = Error::Kind::system;
    return Failure(std::move(error));
  }
  if (!recipe.digest || *recipe.digest == system->digest) return system;
  return failure(
      fmt::format("the plan names the environment {}, and {} now gives {}",
                  recipe.digest->substr(0, 12), recipe.describe(), system->digest.substr(0, 12)),
      "bring it with `proctor env export` and `proctor env import`, or start a new run");
}

Result<bool> lock_packages(const Machine& machine, SystemRecipe& recipe, const System& system) {
  const auto is_locked = [&](const auto& package) {
    return recipe.versions.contains(package.first);
  };
  if (std::ranges::all_of(system.packages, is_locked)) return false;
  recipe.versions = system.packages;
  TRY(refile_recipe(machine.cache(), TRY(recipe_key(recipe)), system.digest));
  TRY(write_debian_lock(recipe.lock_file, recipe.suite, recipe.versions));
  return true;
}

Result<Environment> pinned_environment(const Machine& machine, const System& system) {
  Environment environment = TRY(bare_environment(machine, system.root));
  environment.identity = system.digest;
  for (const auto& [name, value] : system.variables) {
    if (name != "HOME" && name != "USER") environment.variables[name] = value;
  }
  std::vector<Entry> entries = TRY(list_folder(system.root));
  // It has /etc already, and the agent's own home must be made beside any that the image has.
  std::erase_if(entries,
                [](const Entry& entry) { return entry.path == "etc" || entry.path == "home"; });
  if (is_real_folder(system.root / "home")) {
    const std::vector<Entry> homes = TRY(list_folder(system.root, "home"));
    entries.insert(entries.end(), homes.begin(), homes.end());
  }
  for (const Entry& entry : entries) {
    const fs::path source = system.root / entry.path;
    if (entry.type == Entry::Type::link) {
      environment.spec.links["/" + entry.path] = TRY(read_link(source));
    } else {
      environment.spec.mounts.push_back({.source = source, .target = "/" + entry.path});
    }
  }
  return environment;
}

}  // namespace proctor
