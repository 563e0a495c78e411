#pragma once

#include <mutex>

#include "run/observer.hpp"

// How a job tells its supervisor what it is doing. It is only for show: the run's records decide.
namespace proctor::slurm {

class JournalWriter final : public Observer {
 public:
  JournalWriter(const fs::path& folder, std::string node);

  void trials_planned(std::size_t /*count*/) override {}
  void activity_began(const std::string& name, std::string_view phase) override;
  void activity_ended(const std::string& name) override;
  void attempt_ended(const std::string& name, const Trial& trial, bool is_final) override;
  void warn(const std::string& message) override;

  // The job has done all that it will.
  void finish();

 private:
  void append(const Json& entry);

  fs::path file_;
  std::string node_;
  std::mutex mutex_;
};

class JournalReader {
 public:
  explicit JournalReader(const fs::path& folder);

  // Tells of what was written since the last call. A trial has only its attempt, reason and detail.
  void replay(Observer& observer);
  [[nodiscard]] bool is_finished() const { return is_finished_; }

 private:
  fs::path file_;
  std::size_t bytes_read_ = 0;
  bool is_finished_ = false;
};

}  // namespace proctor::slurm
