#pragma once

#include "base/folders.hpp"
#include "base/settings.hpp"
#include "terms/network.hpp"

// A task's [environment] table.
namespace proctor {

// How to make a root file system.
struct SystemRecipe {
  std::string kind;  // "debian", "image" or "dockerfile"
  Place place;

  std::string suite;
  Strings packages;
  Variables versions;  // of every package, from the lock; empty for the newest
  fs::path lock_file;

  std::string image;

  fs::path dockerfile;
  bool has_context = false;  // whether the rest of its folder is sent along
  // The image is used as a machine: nothing is taken out of it, and all of it can be written to.
  bool is_whole = false;

  // The system to use and no other, once a plan names one.
  std::optional<std::string> digest;

  // As in "debian bookworm".
  [[nodiscard]] std::string describe() const;
  // Keeps what a build is sent of the Dockerfile's folder.
  [[nodiscard]] EntryFilter context_filter() const;
  [[nodiscard]] Result<std::string> digest_context() const;
};

// A server that is started afresh in each of a task's sandboxes.
struct Service {
  std::string start;
  std::string ready;
  Duration timeout{};
};

// A step before the set-up that sees only what it names, so that tasks share its result.
struct InstallStep {
  std::string run;
  Strings files;                             // of the source
  std::map<std::string, std::string> write;  // the texts of other files, by their paths
  Place place;
};

struct EnvironmentSettings {
  std::optional<SystemRecipe> recipe;
  bool prefers_host = false;  // the operator has set the recipe aside
  Strings tools;
  Place tools_place;
  std::vector<InstallStep> install;
  std::string setup;
  Duration setup_timeout{};
  std::string lockfile;
  Place lockfile_place;
  Variables variables;
  bool overlay = true;
  std::vector<Service> services;
  NetworkPolicy network;

  [[nodiscard]] bool has_setup() const { return !setup.empty() || !install.empty(); }
  // Null where the task runs on the host's own system.
  [[nodiscard]] const SystemRecipe* pinned() const {
    return recipe && (!prefers_host || recipe->is_whole) ? &*recipe : nullptr;
  }
};

inline constexpr std::array recipe_kinds{"debian", "image", "dockerfile"};

// Mistakes in the table are noted in `settings`. The error is for a damaged debian.lock.
Result<EnvironmentSettings> read_environment(const Settings& settings, const fs::path& task_folder);
// A `debian` table, without its lock.
void read_debian_packages(const Settings& settings, SystemRecipe& recipe);
// "none", "open" or a list of hosts.
NetworkPolicy read_network(const Settings& settings, const std::string& key);

Result<> write_debian_lock(const fs::path& file, const std::string& suite,
                           const Variables& versions);

}  // namespace proctor
