#pragma once

#include "mine/candidates.hpp"
#include "mine/ledger.hpp"
#include "run/observer.hpp"

namespace proctor {

class Machine;

struct MineRequest {
  std::string repository;  // a folder or a URL
  fs::path pack;
  TaskKind kind = TaskKind::fix;
  CommitFilter filter;
  std::optional<std::size_t> limit;  // of tasks, with those that the pack has already
  std::optional<Duration> max_time;  // after which no candidate is begun
  fs::path settings;
  Json flags = Json::object();  // overrides, with the keys of that file
  fs::path issues;
  fs::path model;
  bool retry = false;
};

struct MineSummary {
  enum class End : std::uint8_t { history, limit, time, failures };

  std::vector<MinedTask> tasks;  // newest first, as are the drops
  std::vector<DroppedCommit> dropped;
  std::size_t kept = 0;  // the tasks that an earlier `mine` made
  std::size_t commits_read = 0;
  bool is_shallow = false;
  End end = End::history;
};

// Given the folders that no sandbox may see.
using MachineOpener = std::function<Result<std::unique_ptr<Machine>>(std::vector<fs::path>)>;

// Turns commits into proved tasks, in parallel. The machine hears how each candidate ends.
Result<MineSummary> mine_repository(const MineRequest& request, const MachineOpener& open_machine,
                                    const Cancellation& cancellation, Observer& observer);

// Why nothing was mined, where the fault is in what the user gave.
std::optional<Error> fault_in_input(const MineSummary& summary, const MineRequest& request);

}  // namespace proctor
