#pragma once

#include "agent/clock.hpp"
#include "agent/work.hpp"
#include "environment/live_sandbox.hpp"

namespace proctor {

constexpr std::size_t longest_answer = 4 * mebibyte;

// An agent's sandbox for one trial. What runs in it has the agent's variables, and is on its clock.
// Use it and drop it on the thread that opened it.
class Workplace {
 public:
  // Starts the task's services and fills the home. `agent` and `clock` must outlive it.
  static Result<Workplace> open(const Machine& machine, const ReadyAgent& agent,
                                const Assignment& assignment, const AgentClock& clock);

  // For a course. Commands run on this stage's terms from now on.
  void enter(Stage stage) { stage_ = std::move(stage); }
  [[nodiscard]] LiveSandbox& sandbox() { return *sandbox_; }
  // Where the agent starts.
  [[nodiscard]] const std::string& folder() const { return stage_.folder; }
  // Copies in the agent's `home`, and its `workspace` where the task has no workspace to lay it on.
  Result<> bring_own_files(const Cancellation& cancellation);

  // A socket for the gateway. Commands are told of it from now on.
  Result<UniqueFd> offer_model(const ModelSettings& model, const std::string& stand_in_key);
  // What $PROCTOR_PROMPT holds, and the session that the message belongs to.
  Result<> hand_over(const std::string& message, const std::optional<std::string>& session);
  // Fills in each ${PROCTOR_…}.
  [[nodiscard]] std::string expand(std::string text) const;

  // For no longer than the agent has left. A command that `stop` ends has no status.
  Result<Ending> run(Command command, const Cancellation& stop);
  [[nodiscard]] const AgentClock& clock() const { return *clock_; }
  // Whether nothing more can run: the time is up, or a limit was exceeded.
  [[nodiscard]] bool is_spent() const;
  [[nodiscard]] bool went_over_a_limit() const { return used_.exceeded.has_value(); }

  // Ends every process, and notes what they used. Gives the answer, if the agent wrote one.
  std::optional<std::string> close(Trial& trial);

 private:
  Workplace(const ReadyAgent& agent, const AgentClock& clock, TempFolder exchange)
      : agent_(&agent), clock_(&clock), exchange_(std::move(exchange)) {}

  Result<Environment> furnish(const Machine& machine, const Assignment& assignment);
  Result<> copy_within(const char* from, const std::string& to, const Cancellation& cancellation);

  const ReadyAgent* agent_;
  const AgentClock* clock_;
  TempFolder exchange_;  // the prompt goes in through it, and the answer comes out
  std::unique_ptr<LiveSandbox> sandbox_;
  bool is_on_course_ = false;
  Stage stage_;
  Variables given_;
  AgentProcess used_;
};

}  // namespace proctor
