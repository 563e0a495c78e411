#include "run/trial.hpp"

#include "base/installation.hpp"
#include "grade/grade.hpp"
#include "grade/harbor_course.hpp"
#include "model/redactor.hpp"
#include "task/harbor_task.hpp"
#include "task/prompt.hpp"
#include "tree/capture.hpp"

namespace proctor {
namespace {

constexpr const char* no_reference = "the task has no reference solution";

// The workspace is out of reach when this returns: only the patch crosses to the grading.
Result<Capture> obtain_patch(const Machine& machine, const ReadyTask& task, const ReadyAgent& agent,
                             const RunSupplies& supplies, const fs::path& records, Trial& trial) {
  const auto started = Clock::now();
  TempFolder scratch = TRY(machine.temp_folder());
  const Assignment assignment{.task = task.task,
                              .prepared = task.workspace,
                              .prompt = prompt_for_agent(task.task, task.test_paths),
                              .workspace = scratch.path() / "workspace",
                              .records = records,
                              .supplies = supplies};
  const Baseline& baseline = task.workspace.baseline;
  TRY(copy_folder(baseline.tree, assignment.workspace, FileTimes::keep));
  trial.seconds.setup = seconds_since(started);
  TRY(work_on(machine, agent, assignment, trial));
  Capture capture =
      TRY(capture_patch(baseline, assignment.workspace, Origin::sandbox, scratch.path()));
  machine.discard(std::move(scratch));
  return capture;
}

Result<> play_on_course(Control control, const Task& task, HarborCourse& course, Trial& trial) {
  using enum HarborCourse::Player;
  if (control != Control::reference)
    return course.play(control == Control::nothing ? nobody : forger);
  if (task.has_reference) return course.play(solution);
  trial.hold_against(Reason::no_patch, no_reference);
  return {};
}

Result<> follow_course(const Machine& machine, const ReadyTask& ready, const ReadyAgent& agent,
                       const RunSupplies& supplies, const fs::path& records, Trial& trial) {
  const Task& task = ready.task;
  HarborCourse course = TRY(HarborCourse::create(machine, task, records, trial));
  if (const std::optional<Control> control = agent.definition.control) {
    TRY(play_on_course(*control, task, course, trial));
    return course.conclude();
  }
  Strings instructions;
  std::ranges::transform(task.harbor->steps, std::back_inserter(instructions),
                         &HarborStep::instruction);
  const Result<> worked = work_on(machine, agent,
                                  {.task = task,
                                   .prepared = ready.workspace,
                                   .prompt = join(instructions, "\n\n---\n\n") + "\n",
                                   .records = records,
                                   .supplies = supplies,
                                   .course = &course},
                                  trial);
  for (const char* name : {"trajectory.json", "answer.txt"}) {
    if (task.host_variables.empty() || !is_file(records / name)) continue;
    TRY(write_file(records / name, redacted(TRY(read_file(records / name)), host_values_of(task))));
  }
  TRY(worked);
  return course.conclude();
}

void note_budget_enforcement(const Limits& limits, const Agent& agent, Trial& trial) {
  if (!agent.model && !bypasses_gateway(agent)) return;
  const char* method = agent.model ? "gateway" : "none";
  if (limits.turns) trial.enforcement["turns"] = method;
  if (limits.tokens) trial.enforcement["tokens"] = method;
  if (limits.cost) trial.enforcement["cost"] = method;
}

}  // namespace

Trial begin_trial(const PlannedTask& task) {
  return {.proctor_version = std::string(proctor_version()),
          .started = utc_now(),
          .task = task.id,
          .task_digest = task.digest,
          .category = task.category,
          .difficulty = task.difficulty,
          .language = task.language,
          .environment = task.environment};
}

Result<> conduct_trial(const Machine& machine, const ReadyTask& task, const ReadyAgent& agent,
                       const RunSupplies& supplies, const fs::path& records,
                       const Activity& activity, Trial& trial) {
  trial.sandbox = machine.sandbox().name();
  // The plan has none for a system that could not be built at first.
  if (trial.environment) trial.environment->digest = task.workspace.system;
  if (task.task.harbor) return follow_course(machine, task, agent, supplies, records, trial);
  if (agent.definition.control == Control::reference && !task.task.has_reference) {
    trial.hold_against(Reason::no_patch, no_reference);
  }
  Capture capture = TRY(obtain_patch(machine, task, agent, supplies, records, trial));
  note_budget_enforcement(task.task.limits, agent.definition, trial);
  if (!capture.over_limit) TRY(write_file(records / "patch.diff", capture.patch));
  if (!trial.counts()) return {};
  activity.enter("grading");
  std::optional<std::string> answer;
  if (is_file(records / "answer.txt")) answer = TRY(read_file(records / "answer.txt"));
  return grade_capture(machine, task, std::move(capture), std::move(answer), records, trial);
}

Result<> grade_capture(const Machine& machine, const ReadyTask& task, Capture capture,
                       std::optional<std::string> answer, const fs::path& records, Trial& trial) {
  if (capture.over_limit) {
    trial.hold_against(Reason::resource_limit, *capture.over_limit);
    return {};
  }
  const Submission submission{.patch = std::move(capture.patch),
                              .answer = std::move(answer),
                              .left_out = std::move(capture.left_out)};
  return grade(machine, task, submission, records, trial);
}

Result<> void_on_error(const Result<>& outcome, Trial& trial) {
  if (outcome) return {};
  if (outcome.error().kind == Error::Kind::interrupted) return outcome;
  trial.hold_against(Reason::infrastructure, outcome.error().describe());
  return {};
}

}  // namespace proctor
