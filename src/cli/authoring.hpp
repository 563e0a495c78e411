#pragma once

#include "cli/verbs.hpp"
#include "mine/miner.hpp"

// The verbs that make tasks.
namespace proctor::cli {

struct InitOptions {
  std::string task;
  std::string kind;
  Strings mutants;
  std::size_t limit = 20;
  MachineChoices machine;
};

struct MineOptions {
  MineRequest request;
  MachineChoices machine;
};

struct PromoteOptions {
  fs::path run;
  std::string task;
  std::string agent;
  std::optional<int> replicate;
  fs::path pack;
  std::string id;
  MachineChoices machine;
};

Result<Exit> init(const InitOptions& options, const Session& session);
Result<Exit> mine(const MineOptions& options, const Session& session);
Result<Exit> promote(const PromoteOptions& options, const Session& session);

}  // namespace proctor::cli
