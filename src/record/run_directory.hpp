#pragma once

#include "base/scratch.hpp"
#include "record/trial.hpp"

namespace proctor {

// A run on disk. docs/results.md has the layout. Safe to use from several threads.
class RunDirectory {
 public:
  // Fails unless a run could be made at `path` without touching anything.
  static Result<> expect_free(const fs::path& path);
  // `write_inputs` fills the folder that it is given. The plan goes last. A failure before then
  // leaves nothing, and what a kill leaves is cleared by the next to come.
  static Result<RunDirectory> create(const fs::path& path, const Plan& plan,
                                     const std::function<Result<>(const fs::path&)>& write_inputs);
  static Result<RunDirectory> open(const fs::path& path);

  [[nodiscard]] const fs::path& path() const { return path_; }
  [[nodiscard]] fs::path inputs() const { return path_ / "inputs"; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const std::string& plan_digest() const { return plan_digest_; }

  // Keeps a second process from running the same trials, while the result lives.
  [[nodiscard]] Result<UniqueFd> lock() const;

  // Where an attempt gathers its files. No reader looks there.
  [[nodiscard]] Result<TempFolder> begin_attempt() const;
  // Where a committed attempt is, relative to the run.
  [[nodiscard]] fs::path attempt_folder(const TrialSlot& slot, int attempt) const;
  // Adds trial.json and moves the folder into place, in one step that replaces nothing.
  [[nodiscard]] Result<> commit(const TrialSlot& slot, const Trial& trial, TempFolder& files) const;
  // The same, where another process may have taken the attempt's number. Says false if one has.
  [[nodiscard]] Result<bool> try_commit(const TrialSlot& slot, const Trial& trial,
                                        TempFolder& files) const;

  // Oldest first. The last one stands for the trial: nothing is tried after one that counts.
  // One that was struck before the run was opened is void.
  [[nodiscard]] Result<std::vector<Trial>> attempts(const TrialSlot& slot) const;
  // As it was recorded, whether or not it was struck since.
  [[nodiscard]] Result<Trial> stored_attempt(const TrialSlot& slot, int attempt) const;

 private:
  RunDirectory(fs::path path, Plan plan, std::string plan_digest)
      : path_(std::move(path)), plan_(std::move(plan)), plan_digest_(std::move(plan_digest)) {}

  fs::path path_;
  Plan plan_;
  std::string plan_digest_;
  // The reasons, by task, agent, replicate and attempt.
  std::map<std::tuple<std::string, std::string, std::int64_t, std::int64_t>, std::string> struck_;
};

}  // namespace proctor
