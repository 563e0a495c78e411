#pragma once

#include <atomic>

#include "agent/attendance.hpp"
#include "agent/stop_switch.hpp"
#include "agent/transcript.hpp"
#include "agent/workplace.hpp"
#include "model/gateway.hpp"

namespace proctor {

struct WorkDone {
  std::optional<std::string> answer;
  Trajectory trajectory;
};

// One agent's time on one trial: its sandbox, its gateway, and any person who attends.
class Engagement {
 public:
  // All that it is given must outlive it.
  Engagement(const Machine& machine, const ReadyAgent& agent, const Assignment& assignment,
             Trial& trial);

  // No process of the agent's is left when this returns. `done` and the trial are filled in as far
  // as the work went, even if an error ends it.
  Result<> carry_out(WorkDone& done);

 private:
  // One stint, as the gateway's threads see it.
  struct Underway {
    explicit Underway(const Cancellation& run) : brake(run) {}
    StopSwitch brake;
    Cancellation ended;
  };

  Result<> prepare();
  Result<> open_gateway(const Provider& provider);
  [[nodiscard]] std::unique_ptr<Worker> new_worker(AgentLog& output, AgentLog& errors);
  Result<> follow(Course& course, AgentLog& output, AgentLog& errors, Stint& last);
  Result<> converse(Worker& worker, const std::string& prompt, Stint& last);
  Result<Stint> work_once(Worker& worker, const std::string& message);

  // On the gateway's threads.
  [[nodiscard]] std::shared_ptr<Underway> underway();
  bool before_call();
  void at_dead_end();
  void note_help(const Help& help, int calls);

  void note_ending(const Stint& last);
  void note_metering(const Metering& metering, const Stint& last);
  void note_cost(const Stint& last);

  const Machine* machine_;
  const ReadyAgent* agent_;
  const Assignment* assignment_;
  Trial* trial_;

  Duration time_limit_;
  AgentClock clock_;
  ToldTrajectory told_;
  std::unique_ptr<Workplace> workplace_;
  std::optional<Attendance> attendance_;
  std::atomic<int> replies_ = 0;
  std::atomic<int> dead_ends_in_a_row_ = 0;
  std::vector<Json> interventions_;  // the attendance lets one thread at a time add to them
  bool out_of_time_ = false;
  std::mutex mutex_;
  std::shared_ptr<Underway> underway_;
  std::optional<Gateway> gateway_;  // last, so that its threads end first
};

}  // namespace proctor
