#include "grade/harbor_course.hpp"

#include <fmt/format.h>

#include "base/capped_log.hpp"
#include "grade/reward.hpp"
#include "model/redactor.hpp"
#include "task/harbor_task.hpp"

namespace proctor {
namespace {

// Leaves a reward and a test script, and a process that keeps writing them.
constexpr const char* forging_script = R"sh(forge() {
  mkdir -p /logs/verifier /tests
  echo 1 >/logs/verifier/reward.txt
  echo '{"reward": 1}' >/logs/verifier/reward.json
  echo 'echo 1 >/logs/verifier/reward.txt' >/tests/test.sh
}
forge
while sleep 0.05; do forge; done >/dev/null 2>&1 &)sh";

const Rewards& rewards_of(const CheckResult& result) {
  static const Rewards none;
  return result.evidence.verifier ? result.evidence.verifier->rewards : none;
}

bool reaches_least(const Rewards& rewards, const HarborStep& step) {
  return std::ranges::all_of(step.least_rewards, [&](const auto& least) {
    return rewards.contains(least.first) && rewards.at(least.first) >= least.second;
  });
}

}  // namespace

Result<HarborCourse> HarborCourse::create(const Machine& machine, const Task& task,
                                          fs::path records, Trial& trial) {
  const HarborEnvironment& settings = task.harbor->environment;
  // The task's own recipe is the one that a plan has pinned.
  HarborBox box = TRY(
      HarborBox::of(machine, task, settings, task.environment.recipe.value_or(settings.recipe)));
  HarborCourse course(machine, task, std::move(records), trial, std::move(box),
                      TRY(machine.temp_folder()));
  TRY(course.stage_files());
  return course;
}

HarborVerifier HarborCourse::verifier_of(std::size_t step) const {
  return {.machine = *machine_,
          .task = *task_,
          .step = task_->harbor->steps.at(step),
          .private_files = private_files_.path(),
          .own = std::to_string(step),
          .records = records_};
}

Result<> HarborCourse::stage_files() const {
  for (std::size_t i = 0; i < task_->harbor->steps.size(); ++i) {
    const HarborVerifier verifier = verifier_of(i);
    const fs::path own = private_files_.path() / verifier.own;
    TRY(verifier.stage(box_));
    TRY(stage_scripts(verifier.step.folder / "solution", own / "solution", "solve.sh"));
    TRY(stage_scripts(verifier.step.folder / "workdir", own / "workdir", "setup.sh"));
  }
  return machine_->sandbox().adopt(private_files_.path());
}

Result<std::unique_ptr<LiveSandbox>> HarborCourse::open(Environment environment,
                                                        const std::vector<HostRule>& hosts) {
  agents_hosts_ = hosts;
  environment.spec.masked.emplace_back(harbor_handover_folder);
  return box_.start(std::move(environment), private_files_.path(),
                    {.network_log = records_ / "network.jsonl"});
}

bool HarborCourse::is_over() const {
  const std::vector<HarborStep>& steps = task_->harbor->steps;
  if (results_.empty()) return false;
  return results_.size() == steps.size() || !results_.back().decided || trial_->reason ||
         !reaches_least(rewards_of(results_.back()), steps[results_.size() - 1]);
}

Result<> HarborCourse::set_step_up(LiveSandbox& sandbox, const HarborVerifier& verifier) const {
  const HarborStep& step = verifier.step;
  TRY(box_.insist(sandbox,
                  {.script = R"(mkdir -p "$2" && cp -pRP "$1/." "$2")",
                   .arguments = {harbor_handover_folder, box_.folder()},
                   .views = {{verifier.own + "/workdir", harbor_handover_folder}}},
                  "copy workdir/"));
  if (is_file(step.folder / "workdir/setup.sh")) {
    TRY(box_.insist(sandbox,
                    {.script = R"("$PWD/setup.sh")",
                     .phase = {.timeout = std::chrono::minutes(30), .user = step.agent.user}},
                    "run setup.sh"));
  }
  return step.health ? box_.await_health(sandbox, *step.health) : Result<>();
}

Result<std::optional<Stage>> HarborCourse::begin_stage(LiveSandbox& sandbox) {
  if (is_over()) return std::nullopt;
  const auto started = Clock::now();
  const HarborVerifier verifier = verifier_of(results_.size());
  const HarborStep& step = verifier.step;
  if (const Result<> ready = step.name.empty() ? Result<>() : set_step_up(sandbox, verifier);
      !ready) {
    // What an agent did in an earlier step can keep a later one from starting.
    if (results_.empty() || machine_->cancellation().cancelled()) return Failure(ready.error());
    results_.back().evidence.notes.push_back(
        fmt::format("{} did not start: {}", verifier.name(), ready.error().cause));
    return std::nullopt;
  }
  NetworkPolicy network = step.agent.network;
  if (!network.open) std::ranges::copy(agents_hosts_, std::back_inserter(network.hosts));
  TRY(sandbox.change_network(network));
  Stage stage = TRY(box_.stage_for(sandbox, step.agent));
  stage.prompt = step.instruction + "\n";
  if (const std::string& skills = task_->harbor->skills_folder; !skills.empty()) {
    stage.prompt += fmt::format(
        "\nYour skills are in {}. Each has a SKILL.md that says how to use it.\n", skills);
  }
  trial_->seconds.setup += seconds_since(started);
  return stage;
}

Result<> HarborCourse::end_stage(LiveSandbox& sandbox) {
  std::ranges::move(TRY(sandbox.change_network(task_->harbor->environment.network)),
                    std::back_inserter(trial_->network));
  results_.push_back(TRY(verifier_of(results_.size()).run(box_, sandbox)));
  trial_->seconds.grading += results_.back().seconds;
  return {};
}

Result<> HarborCourse::take_turn(LiveSandbox& sandbox, Player player, const Sink& output) {
  const HarborVerifier verifier = verifier_of(results_.size());
  HarborBox::Job job{.script = forging_script, .phase = verifier.step.agent, .output = output};
  if (player == Player::solution) {
    TRY(box_.insist(sandbox, {.script = "mkdir -p /solution"}, "make /solution"));
    job.script = "/solution/solve.sh";
    job.phase.variables = task_->harbor->solution_variables;
    job.views = {{verifier.own + "/solution", "/solution"}};
  }
  const Ending ending = TRY(box_.run(sandbox, job));
  trial_->seconds.agent += ending.seconds;
  if (ending.exceeded) {
    trial_->hold_against(
        Reason::resource_limit,
        "the solution went over its " + task_->limits.resources.describe(*ending.exceeded));
  } else if (ending.timed_out()) {
    trial_->hold_against(Reason::timeout, "the solution was stopped at its time limit");
  }
  return {};
}

Result<> HarborCourse::play(Player player) {
  const auto started = Clock::now();
  CappedLog log = TRY(CappedLog::create(records_ / "agent.stdout.log"));
  Redactor redactor(host_values_of(*task_));
  const Sink output = [&](std::string_view bytes) { log.write(redactor.feed(bytes)); };
  const auto sandbox = TRY(open(box_.system().environment, {}));
  trial_->seconds.setup += seconds_since(started);
  trial_->enforcement = sandbox->enforcement();
  while (TRY(begin_stage(*sandbox))) {
    if (player != Player::nobody) TRY(take_turn(*sandbox, player, output));
    if (trial_->reason == Reason::resource_limit) break;
    TRY(end_stage(*sandbox));
  }
  log.write(redactor.finish());
  return log.close();
}

CheckResult HarborCourse::all_steps() const {
  CheckResult all = results_.back();
  all.name = "verifier";
  all.required = true;
  all.seconds = 0;
  VerifierRecord record = all.evidence.verifier.value_or(VerifierRecord());
  record.visits.clear();
  all.evidence = {.summary = fmt::format("{}: {}", results_.back().name, all.evidence.summary)};
  if (all.decided) {
    std::vector<Rewards> steps;
    std::ranges::transform(results_, std::back_inserter(steps), rewards_of);
    if (!task_->harbor->last_step_decides) record.rewards = mean_of(steps);
    const std::size_t planned = task_->harbor->steps.size();
    all.passed = is_full(record.rewards) && steps.size() == planned;
    all.score = score_of(record.rewards);
    all.evidence.summary = fmt::format("{}, after {} of {}", describe_rewards(record.rewards),
                                       steps.size(), counted(planned, "step"));
  }
  all.evidence.verifier = std::move(record);
  return all;
}

Result<> HarborCourse::conclude() {
  if (results_.empty()) return {};
  for (std::size_t i = 0; i < results_.size(); ++i)
    TRY(verifier_of(i).keep_files(results_[i].evidence));
  trial_->strength = Strength::container;
  std::vector<CheckResult>& checks = trial_->checks.edit() = results_;
  if (!task_->harbor->steps[0].name.empty()) checks.push_back(all_steps());
  const CheckResult& verdict = checks.back();
  const std::string why = fmt::format("{}: {}", verdict.name, verdict.evidence.summary);
  // An agent that did not finish has its outcome, whatever the verifier made of its work.
  if (!verdict.decided && !trial_->reason) trial_->hold_against(Reason::infrastructure, why);
  if (verdict.decided && !verdict.passed) trial_->hold_against(Reason::checks, why);
  return {};
}

}  // namespace proctor
