#pragma once

#include "record/trial.hpp"

namespace proctor {

// Hears how a run is going, from any thread. An activity is named the same from start to end.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void trials_planned(std::size_t count) = 0;
  virtual void activity_began(const std::string& name, std::string_view phase) = 0;
  virtual void activity_ended(const std::string& name) = 0;
  // `is_final` is false for a void attempt that will be made again.
  virtual void attempt_ended(const std::string& name, const Trial& trial, bool is_final) = 0;
  virtual void warn(const std::string& message) = 0;
  // One line on the work as a whole, in place of the last.
  virtual void status_changed(const std::string& /*line*/) {}
};

// Shows one activity for as long as it lives.
class Activity {
 public:
  Activity(Observer& observer, std::string name, std::string_view phase)
      : observer_(&observer), name_(std::move(name)) {
    enter(phase);
  }
  Activity(const Activity&) = delete;
  ~Activity() { observer_->activity_ended(name_); }

  void enter(std::string_view phase) const { observer_->activity_began(name_, phase); }

 private:
  Observer* observer_;
  std::string name_;
};

}  // namespace proctor
