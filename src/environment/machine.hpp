#pragma once

#include "base/janitor.hpp"
#include "base/parallel.hpp"
#include "environment/cache.hpp"
#include "environment/capacity.hpp"
#include "sandbox/sandbox.hpp"

namespace proctor {

struct MachineOptions {
  std::string sandbox = "bubblewrap";
  // Trials or mutants at once, whether or not their limits fit. None for as many as fit, up to 8.
  std::optional<int> slots;
  // Hears how a long build is going, a line at a time, from any thread.
  std::function<void(const std::string&)> on_progress;
  // Hears each step that would use the network, from any thread. An error stops that step.
  std::function<Result<>(const std::string&)> before_going_online;
  fs::path cache;  // empty for the user's
};

// What every trial and every grading on this machine shares.
class Machine {
 public:
  // Fails where isolation is not possible. No sandbox will see `private_folders` or the cache,
  // wherever they are.
  static Result<std::unique_ptr<Machine>> open(const Cancellation& cancellation,
                                               std::vector<fs::path> private_folders,
                                               const MachineOptions& options);

  [[nodiscard]] const Cache& cache() const { return cache_; }
  [[nodiscard]] const WorkSlots& slots() const { return slots_; }
  [[nodiscard]] const Capacity& capacity() const { return capacity_; }
  [[nodiscard]] const MachineOptions& options() const { return options_; }
  [[nodiscard]] const Sandbox& sandbox() const { return *sandbox_; }
  [[nodiscard]] const Cancellation& cancellation() const { return *cancellation_; }
  [[nodiscard]] const std::vector<fs::path>& private_folders() const { return private_folders_; }
  [[nodiscard]] Result<TempFolder> temp_folder() const { return cache_.scratch().folder(); }
  // For one that may be large, and that no later step should wait for.
  void discard(TempFolder folder) const { janitor_.discard(std::move(folder)); }

  // These call the options' `on_progress` and `before_going_online`, where they are set.
  void tell(const std::string& line) const;
  [[nodiscard]] Result<> go_online_to(const std::string& step) const;
  // Runs one command in a sandbox of its own.
  [[nodiscard]] Result<Ending> run(const SandboxSpec& spec, const Command& command) const;

 private:
  Machine(Cache cache, const Cancellation& cancellation, MachineOptions options);

  Cache cache_;
  mutable Janitor janitor_;  // after the cache, in whose scratch space it works
  const Cancellation* cancellation_;
  MachineOptions options_;
  WorkSlots slots_;
  Capacity capacity_;
  std::unique_ptr<Sandbox> sandbox_;
  std::vector<fs::path> private_folders_;
};

}  // namespace proctor
