#include "agent/work.hpp"

#include <fmt/format.h>

#include "agent/controls.hpp"
#include "agent/engagement.hpp"
#include "agent/overlay.hpp"

namespace proctor {
namespace {

Result<> store_work(const WorkDone& done, const ReadyAgent& agent, const Assignment& assignment) {
  if (done.answer) TRY(write_file(assignment.records / "answer.txt", *done.answer));
  Trajectory only_the_prompt;
  only_the_prompt.add({.source = TrajectoryStep::Source::user, .text = assignment.prompt});
  return write_trajectory(assignment.records,
                          done.trajectory.steps().empty() ? only_the_prompt : done.trajectory,
                          {.name = agent.definition.name,
                           .version = agent.version,
                           .model = agent.definition.model_name()});
}

Result<> engage(const Machine& machine, const ReadyAgent& agent, const Assignment& assignment,
                Trial& trial, WorkDone& done) {
  const Baseline& baseline = assignment.prepared.baseline;
  const bool has_overlay = !agent.overlay.empty() && assignment.course == nullptr;
  if (has_overlay) TRY(lay_overlay(agent.overlay, baseline, assignment.workspace));
  TRY(Engagement(machine, agent, assignment, trial).carry_out(done));
  if (has_overlay) TRY(lift_overlay(agent.overlay, baseline, assignment.workspace));
  return {};
}

}  // namespace

std::string prompt_for(const Agent& agent, const std::string& prompt) {
  return agent.instructions.empty() ? prompt
                                    : fmt::format("{}\n\n{}\n", trim(prompt), agent.instructions);
}

Result<> work_on(const Machine& machine, const ReadyAgent& agent, const Assignment& assignment,
                 Trial& trial) {
  const Agent& definition = agent.definition;
  Assignment own = assignment;
  own.prompt = prompt_for(definition, own.prompt);
  TRY(write_file(own.records / "prompt.md", own.prompt));

  WorkDone done;
  const Result<> worked = definition.control
                              ? play_control(machine, definition, own, trial.replicate)
                              : engage(machine, agent, own, trial, done);
  const Result<> stored = store_work(done, agent, own);
  return worked ? stored : worked;
}

}  // namespace proctor
