#include "slurm/relay.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace proctor::slurm {

Relay::Relay(const RunDirectory& run, const std::vector<TrialSlot>& trials, StopRules& stop_rules,
             Observer& observer)
    : run_(&run), stop_rules_(&stop_rules), observer_(&observer) {
  for (const TrialSlot& slot : trials) awaited_[trial_name(run.plan(), slot)] = slot;
  observer.trials_planned(trials.size());
}

void Relay::activity_began(const std::string& name, std::string_view phase) {
  // Every job prepares its tasks, most often in no time.
  if (!awaited_.contains(name)) return;
  activities_[job_].insert(name);
  observer_->activity_began(name, phase);
}

void Relay::activity_ended(const std::string& name) {
  if (activities_[job_].erase(name) > 0) observer_->activity_ended(name);
}

void Relay::attempt_ended(const std::string& name, const Trial& trial, bool is_final) {
  const auto awaited = awaited_.find(name);
  if (awaited == awaited_.end()) return;
  observer_->attempt_ended(name, trial, is_final);
  records_.push_back(run_->path() / run_->attempt_folder(awaited->second, trial.attempt));
  if (!is_final) return;
  stop_rules_->note_ending(awaited->second, trial);
  awaited_.erase(awaited);
}

void Relay::warn(const std::string& message) {
  if (warnings_.insert(message).second) observer_->warn(message);
}

void Relay::end_activities(std::size_t job) {
  for (const std::string& name : activities_[job]) observer_->activity_ended(name);
  activities_.erase(job);
}

Result<bool> Relay::has_ended(const TrialSlot& slot) {
  const std::string name = trial_name(run_->plan(), slot);
  if (!awaited_.contains(name)) return true;
  const std::vector<Trial> attempts = TRY(run_->attempts(slot));
  if (attempts.empty() || !attempts.back().counts()) return false;
  attempt_ended(name, attempts.back(), true);
  return true;
}

bool Relay::sees_every_record() const { return std::ranges::all_of(records_, is_folder); }

}  // namespace proctor::slurm
