#pragma once

#include <set>

#include "record/run_directory.hpp"
#include "run/stop_rules.hpp"

namespace proctor::slurm {

// Passes on what jobs say, as if one process had: each trial ends once and each warning comes
// once, however many times a job is run.
class Relay final : public Observer {
 public:
  Relay(const RunDirectory& run, const std::vector<TrialSlot>& trials, StopRules& stop_rules,
        Observer& observer);

  // Whose words follow.
  void listen_to(std::size_t job) { job_ = job; }
  void trials_planned(std::size_t /*count*/) override {}
  void activity_began(const std::string& name, std::string_view phase) override;
  void activity_ended(const std::string& name) override;
  void attempt_ended(const std::string& name, const Trial& trial, bool is_final) override;
  void warn(const std::string& message) override;

  // For a job that will say no more, or not from that node.
  void end_activities(std::size_t job);
  // Says whether the trial has ended, by the run's records if its job did not live to say so.
  Result<bool> has_ended(const TrialSlot& slot);
  // A shared file system may be slow to show what a node has written.
  [[nodiscard]] bool sees_every_record() const;

 private:
  const RunDirectory* run_;
  StopRules* stop_rules_;
  Observer* observer_;
  std::size_t job_ = 0;
  std::map<std::string, TrialSlot> awaited_;                 // by name
  std::map<std::size_t, std::set<std::string>> activities_;  // by job
  std::set<std::string> warnings_;
  std::vector<fs::path> records_;
};

}  // namespace proctor::slurm
