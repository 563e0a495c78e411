#pragma once

#include <cstdint>

#include "agent/streams.hpp"
#include "model/provider.hpp"
#include "record/trial.hpp"
#include "task/environment_settings.hpp"

namespace proctor {

// Agents that need no model, and show that a task can be both passed and failed.
enum class Control : std::uint8_t { reference, nothing, cheat };

// A client that the operator has installed.
struct OwnProgram {
  std::string name;    // on PATH
  std::string folder;  // a glob that the program's real folder must match
};

// How a client gets into /client, once for each version: by a copy, a script, or both.
struct Installation {
  std::optional<OwnProgram> copy;
  std::optional<SystemRecipe> runtime;  // Debian packages, unpacked before `run`
  std::string run;
  Strings tools;
  Strings version_command;
  Duration timeout{};
};

struct Agent {
  std::string name;
  std::string description;
  std::string unverified;  // why its definition may be wrong, or empty
  std::optional<Control> control;
  std::string cheat_kind;  // the one that the cheat control plays, or empty for its own choice
  std::optional<std::string> version;

  bool is_loop = false;  // proctor's own loop, which has no command
  Strings command;
  std::optional<Strings> resume;  // what follows the command when its conversation goes on
  Variables env;
  bool prompt_on_stdin = false;
  StreamFormat stream;
  Strings tools;
  std::optional<Installation> install;

  std::string instructions;  // appended to the prompt
  fs::path files;
  fs::path home;
  fs::path workspace;

  std::optional<ModelSettings> model;
  std::optional<Cost> cost;  // of each trial, where it is not paid for by use
  // For a client that reaches its model by itself.
  std::string unmetered_model;
  std::vector<HostRule> hosts;
  Strings secrets;  // the operator's variables that enter the sandbox

  Place place;
  Json settings;  // its file, with what it extends and the command line's choices written in

  [[nodiscard]] std::optional<std::string> model_name() const;
  // Those that it has of `files`, `home` and `workspace`, by their keys.
  [[nodiscard]] std::map<std::string, fs::path> folders() const;
};

// From the command line, for every agent that has a model.
struct ModelChoices {
  std::string model;
  std::string upstream;
};

constexpr std::string_view cheat_prefix = "cheat:";

Strings control_names();

// `text` is a control, "cheat:KIND", a TOML file, or a shipped name with an optional "@version" and
// ":model".
Result<Agent> load_agent(const std::string& text, const ModelChoices& choices = {});
Result<Agent> load_agent_file(const fs::path& file);

Result<std::string> digest_agent(const Agent& agent);
// Writes `folder/agent.toml`, which has the same digest and needs nothing outside the folder.
Result<> copy_agent(const Agent& agent, const fs::path& folder);

}  // namespace proctor
