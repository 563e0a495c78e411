#include "task/environment_settings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "task/contents.hpp"

namespace proctor {
namespace {

// These go onto command lines and into apt's settings.
bool is_word_of(std::string_view word, std::string_view punctuation) {
  const auto is_plain = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  return !word.empty() && is_plain(word[0]) &&
         std::ranges::all_of(word, [&](char c) { return is_plain(c) || punctuation.contains(c); });
}

Result<> read_debian_lock(SystemRecipe& recipe) {
  if (!is_file(recipe.lock_file)) return {};
  const Settings lock(TRY(read_toml_file(recipe.lock_file)));
  lock.expect_format(1);
  lock.allow_only({"format", "suite", "packages"});
  const Variables versions = lock.variables("packages");
  for (const auto& [name, version] : versions) {
    if (is_word_of(name, "+-.") && is_word_of(version, "+-.:~")) continue;
    lock.table("packages")
        .reject(name, "this is not a package and its version",
                "delete the file, and `proctor env build` writes it anew");
  }
  if (lock.required_text("suite") == recipe.suite) recipe.versions = versions;
  return lock.verdict();
}

Result<> read_debian(const Settings& settings, SystemRecipe& recipe) {
  read_debian_packages(settings, recipe);
  recipe.lock_file = recipe.place.file.parent_path() / "debian.lock";
  return read_debian_lock(recipe);
}

void read_dockerfile(const Settings& settings, const fs::path& task_folder, SystemRecipe& recipe) {
  recipe.dockerfile = real_path(settings.path("dockerfile"));
  if (!is_file(recipe.dockerfile)) {
    settings.reject("dockerfile", "there is no file " + recipe.dockerfile.string(),
                    "give the Dockerfile's path relative to this file");
  }
  // Beside the task, `COPY .` would put its solutions in the agent's view.
  recipe.has_context = !is_within(task_folder, recipe.dockerfile.parent_path());
}

Result<std::optional<SystemRecipe>> read_recipe(const Settings& settings, const fs::path& folder) {
  Strings kinds;
  std::ranges::copy_if(recipe_kinds, std::back_inserter(kinds),
                       [&](const char* kind) { return settings.has(kind); });
  // The task's own choice stands in for its pack's.
  const auto is_default = [&](const std::string& kind) {
    return settings.place(kind).file != folder / "task.toml";
  };
  if (!std::ranges::all_of(kinds, is_default)) std::erase_if(kinds, is_default);
  if (kinds.empty()) return std::nullopt;
  if (kinds.size() > 1) {
    settings.reject(kinds[1],
                    fmt::format("[environment] has both `{}` and `{}`", kinds[0], kinds[1]),
                    "keep one of them");
  }

  SystemRecipe recipe{.kind = kinds[0], .place = settings.place(kinds[0])};
  if (recipe.kind == "debian") TRY(read_debian(settings.table("debian"), recipe));
  if (recipe.kind == "dockerfile") read_dockerfile(settings, folder, recipe);
  if (recipe.kind == "image") recipe.image = settings.text("image");
  if (recipe.kind == "image" && !is_word_of(recipe.image, "-._/:@")) {
    settings.reject("image", fmt::format("\"{}\" is not an image's name", recipe.image),
                    R"(write it like "python:3.12", or better "python@sha256:...")");
  }
  return recipe;
}

std::vector<InstallStep> read_install_steps(const Settings& settings) {
  std::vector<InstallStep> steps;
  for (const Settings& table : settings.tables("install")) {
    table.allow_only({"run", "files", "write"});
    InstallStep step{.run = table.required_text("run"),
                     .files = table.texts("files"),
                     .place = table.place("files")};
    const Settings written = table.table("write");
    for (const auto& [path, text] : written.values().items()) {
      step.write[path] = written.text(path);
      if (is_plain_relative(path)) continue;
      table.reject("write", fmt::format("\"{}\" is not a path within the workspace", path),
                   "give it from the top of the workspace");
    }
    steps.push_back(std::move(step));
  }
  return steps;
}

std::vector<Service> read_services(const Settings& settings) {
  std::vector<Service> services;
  for (const Settings& table : settings.tables("services")) {
    table.allow_only({"start", "ready", "timeout"});
    services.push_back({.start = table.required_text("start"),
                        .ready = table.required_text("ready"),
                        .timeout = table.duration("timeout", std::chrono::minutes(1))});
  }
  return services;
}

}  // namespace

void read_debian_packages(const Settings& settings, SystemRecipe& recipe) {
  settings.allow_only({"suite", "packages"});
  recipe.suite = settings.required_text("suite");
  recipe.packages = settings.texts("packages");
  recipe.place = settings.place("packages");
  if (!is_word_of(recipe.suite, "-")) {
    settings.reject("suite", fmt::format("\"{}\" is not a suite", recipe.suite),
                    "name a release, such as \"bookworm\"");
  }
  for (const std::string& package : recipe.packages) {
    if (is_word_of(package, "+-.")) continue;
    settings.reject("packages", fmt::format("\"{}\" is not a package's name", package),
                    "list plain names, one to a text; their versions go in debian.lock");
  }
}

std::string SystemRecipe::describe() const {
  if (kind == "debian") return "debian " + suite;
  return kind == "image" ? "image " + image : dockerfile.filename().string();
}

EntryFilter SystemRecipe::context_filter() const {
  if (has_context && is_whole) return [](const Entry& /*any*/) { return true; };
  if (has_context) return authored_files(dockerfile.parent_path());
  return [name = dockerfile.filename().string()](const Entry& entry) { return entry.path == name; };
}

Result<std::string> SystemRecipe::digest_context() const {
  return dockerfile.filename().string() + " " +
         TRY(digest_folder(dockerfile.parent_path(), context_filter()));
}

NetworkPolicy read_network(const Settings& settings, const std::string& key) {
  NetworkPolicy policy;
  if (const Json& value = member(settings.values(), key); !value.is_array()) {
    policy.open = value == "open";
    if (!value.is_null() && !policy.open && value != "none") {
      settings.reject(key, fmt::format("\"{}\" cannot be {}", key, abridge(json_line(value), 60)),
                      R"(write "none", "open", or a list of hosts such as ["example.com"])");
    }
    return policy;
  }
  for (const std::string& text : settings.texts(key)) {
    if (const std::optional<HostRule> rule = HostRule::parse(text)) {
      policy.hosts.push_back(*rule);
    } else {
      settings.reject(key, fmt::format("\"{}\" is not a host", text),
                      R"(write it like "example.com", "*.example.com" or "10.0.0.5:8443")");
    }
  }
  return policy;
}

Result<EnvironmentSettings> read_environment(const Settings& settings,
                                             const fs::path& task_folder) {
  settings.allow_only({"debian", "image", "dockerfile", "tools", "install", "setup",
                       "setup_timeout", "lockfile", "services", "network", "variables", "overlay"});
  EnvironmentSettings environment{
      .tools = settings.texts("tools"),
      .tools_place = settings.place("tools"),
      .install = read_install_steps(settings),
      .setup = settings.text("setup"),
      .setup_timeout = settings.duration("setup_timeout", std::chrono::minutes(30)),
      .lockfile = settings.text("lockfile"),
      .lockfile_place = settings.place("lockfile"),
      .variables = settings.variables("variables"),
      .overlay = settings.flag("overlay", true),
      .services = read_services(settings),
      .network = read_network(settings, "network")};
  environment.recipe = TRY(read_recipe(settings, task_folder));
  for (const std::string& tool : environment.tools) {
    if (!is_plain_relative(tool) || tool.contains('/')) {
      settings.reject("tools", fmt::format("\"{}\" is not a program's name", tool),
                      "name programs that are on PATH, as in tools = [\"node\"]");
    }
  }
  if (environment.network.open && !environment.services.empty()) {
    settings.reject(
        "network", "an open network is the host's own, so trials would share their services' ports",
        "list the hosts that the agent needs");
  }
  return environment;
}

Result<> write_debian_lock(const fs::path& file, const std::string& suite,
                           const Variables& versions) {
  return write_file_atomically(
      file, "# Written by proctor. `proctor env build --update` moves to the newest versions.\n" +
                toml_text({{"format", 1}, {"suite", suite}, {"packages", versions}}));
}

}  // namespace proctor
