#include "agent/definition_reader.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/installation.hpp"
#include "base/unicode.hpp"
#include "task/environment_settings.hpp"

namespace proctor {
namespace {

bool holds_only(std::string_view text, std::string_view signs) {
  return std::ranges::all_of(text, [&](unsigned char c) {
    return std::isalnum(c) != 0 || signs.contains(static_cast<char>(c));
  });
}

Installation read_installation(const Settings& settings) {
  settings.allow_only({"run", "copy", "runtime", "tools", "version", "timeout"});
  Installation how{
      .run = settings.has("copy") ? settings.text("run") : settings.required_text("run"),
      .tools = settings.texts("tools"),
      .version_command = read_words(settings, "version", R"(["/client/mine", "--version"])"),
      .timeout = settings.duration("timeout", std::chrono::minutes(20))};
  if (settings.has("copy")) {
    const Settings copy = settings.table("copy");
    copy.allow_only({"program", "folder"});
    how.copy = {.name = copy.required_text("program"), .folder = copy.required_text("folder")};
  }
  if (settings.has("runtime")) {
    read_debian_packages(settings.table("runtime"),
                         how.runtime.emplace(SystemRecipe{.kind = "debian"}));
  }
  return how;
}

// Only a task may open the network.
std::vector<HostRule> read_hosts(const Settings& settings) {
  std::ignore = read_words(settings, "hosts", R"(["api.example.com"])");
  return read_network(settings, "hosts").hosts;
}

Cost read_flat_cost(const Settings& table) {
  table.allow_only({"basis", "usd"});
  Cost cost{.basis = table.choice("basis", {"subscription", "bundled"})};
  if (table.has("usd")) cost.usd = table.number("usd", 0);
  return cost;
}

// A shipped agent's name stands for its [stream] table.
Result<StreamFormat> read_stream(const Settings& settings) {
  if (!member(settings.values(), "stream").is_string()) {
    return read_stream_format(settings.table("stream"));
  }
  const std::string name = settings.choice("stream", shipped_names("agents"));
  TRY(settings.verdict());
  const Settings shipped(TRY(read_toml_file(shipped_folder("agents") / (name + ".toml"))));
  return read_stream_format(shipped.table("stream"));
}

void read_command(const Settings& settings, Agent& agent) {
  agent.command = settings.texts("command");
  if (agent.command.empty() || agent.command[0].empty() ||
      !member(settings.values(), "command").is_array()) {
    settings.reject("command", "\"command\" must list the program and its arguments",
                    R"(write it like this: command = ["python3", "/agent/solve.py"])");
  }
  std::ranges::copy(read_words(settings, "args", R"(["--effort", "high"])"),
                    std::back_inserter(agent.command));
  if (settings.has("resume")) agent.resume = read_words(settings, "resume", R"(["--continue"])");
  agent.prompt_on_stdin = settings.choice("stdin", {"closed", "prompt"}, "closed") == "prompt";
  if (settings.has("install")) agent.install = read_installation(settings.table("install"));
}

void check_loop(const Settings& settings, const Agent& agent) {
  for (const std::string key : {"command", "args", "resume", "stdin", "stream", "install"}) {
    if (!settings.has(key)) continue;
    settings.reject(key, fmt::format("the built-in loop runs no client, so it has no \"{}\"", key),
                    "remove it; `instructions` and [model] change how the loop works");
  }
  if (!agent.model) {
    settings.reject("model", "the built-in loop needs a [model] table",
                    "add one, with name, protocol and upstream");
  }
}

void check_agent(const Agent& agent, const Settings& settings) {
  for (const auto& [key, folder] : agent.folders()) {
    if (is_folder(folder)) continue;
    settings.reject(key, "there is no folder " + folder.string(),
                    "give a folder's path relative to this file");
  }
  if (std::ranges::count(control_names(), agent.name) > 0 || agent.name.starts_with(cheat_prefix)) {
    settings.reject("name", fmt::format("\"{}\" is the name of a control", agent.name),
                    "choose another name");
  }
  if (printable(agent.name) != agent.name || agent.name.contains('\n')) {
    settings.reject("name", "\"name\" holds a control character", "write it as plain text");
  }
  // A package manager would take anything else for a range, or for another package.
  if (agent.install && !holds_only(agent.version.value_or(""), ".+-_")) {
    settings.reject("version", fmt::format("\"{}\" is not one version", agent.version.value_or("")),
                    "give an exact one, such as 1.2.3");
  }
  for (const std::string& name : agent.secrets) {
    if (!name.empty() && holds_only(name, "_")) continue;
    settings.reject("secrets", "`secrets` must name variables, and never hold a key itself",
                    R"(write it like this: secrets = ["MY_KEY"])");
  }
}

}  // namespace

Strings read_words(const Settings& settings, const std::string& key, std::string_view example) {
  if (settings.has(key) && !member(settings.values(), key).is_array()) {
    settings.reject(key, fmt::format("\"{}\" must list its words", key),
                    fmt::format("write it like this: {} = {}", key, example));
  }
  return settings.texts(key);
}

Result<Agent> read_agent(TomlDocument document) {
  const Settings settings(std::move(document));
  settings.expect_format(1);
  settings.allow_only({"format",       "name",       "description", "unverified", "version",
                       "extends",      "builtin",    "command",     "args",       "resume",
                       "env",          "stdin",      "stream",      "tools",      "install",
                       "instructions", "files",      "home",        "model",      "hosts",
                       "secrets",      "for_models", "cost",        "workspace"});
  Agent agent{.name = settings.required_text("name"),
              .description = settings.text("description"),
              .unverified = settings.text("unverified"),
              .is_loop = settings.choice("builtin", {"loop"}, "") == "loop",
              .env = settings.variables("env"),
              .tools = settings.texts("tools"),
              .instructions = std::string(trim(settings.text("instructions"))),
              .files = settings.path("files"),
              .home = settings.path("home"),
              .workspace = settings.path("workspace"),
              .hosts = read_hosts(settings),
              .secrets = settings.texts("secrets"),
              .place = settings.place("tools"),
              .settings = settings.values()};
  agent.stream = TRY(read_stream(settings));
  if (settings.has("version")) agent.version = settings.required_text("version");
  if (member(settings.values(), "model").is_string()) {
    agent.unmetered_model = settings.required_text("model");
  } else if (settings.has("model")) {
    agent.model = read_model_settings(settings.table("model"));
  }
  if (settings.has("cost")) agent.cost = read_flat_cost(settings.table("cost"));
  if (agent.is_loop) {
    check_loop(settings, agent);
    agent.version = proctor_version();
  } else {
    read_command(settings, agent);
  }
  check_agent(agent, settings);
  TRY(settings.verdict());
  return agent;
}

}  // namespace proctor
