#include "agent/engagement.hpp"

#include <fcntl.h>

#include "agent/client_worker.hpp"
#include "agent/loop.hpp"
#include "base/digest.hpp"
#include "task/harbor_task.hpp"

namespace proctor {
namespace {

Strings secrets_of(const ReadyAgent& agent) {
  Strings secrets = agent.provider ? agent.provider->credentials->secrets() : Strings();
  for (const auto& [name, value] : agent.secrets) secrets.push_back(value);
  return secrets;
}

}  // namespace

Engagement::Engagement(const Machine& machine, const ReadyAgent& agent,
                       const Assignment& assignment, Trial& trial)
    : machine_(&machine),
      agent_(&agent),
      assignment_(&assignment),
      trial_(&trial),
      time_limit_(assignment.task.limits.timeout),
      clock_(time_limit_, [this] { return gateway_ ? gateway_->time_waited() : Duration::zero(); }),
      told_(assignment.supplies.attendant) {}

Result<> Engagement::carry_out(WorkDone& done) {
  Strings secrets = secrets_of(*agent_);
  std::ranges::move(host_values_of(assignment_->task), std::back_inserter(secrets));
  AgentLog output = TRY(AgentLog::create(assignment_->records / "agent.stdout.log", secrets));
  AgentLog errors = TRY(AgentLog::create(assignment_->records / "agent.stderr.log", secrets));
  TRY(prepare());

  Stint last;
  clock_.start();
  const Result<> worked = assignment_->course != nullptr
                              ? follow(*assignment_->course, output, errors, last)
                              : converse(*new_worker(output, errors), assignment_->prompt, last);
  trial_->seconds.agent = to_seconds(clock_.used());
  const std::optional<std::string> written = workplace_->close(*trial_);
  done.answer = written ? written : last.answer;
  if (done.answer) done.answer = redacted(*done.answer, secrets);
  if (std::optional<AgentProcess>& process = trial_->process) {
    process->log_cut = output.file().was_cut() || errors.file().was_cut();
    if (agent_->definition.is_loop) process->exit_status.reset();
  }

  if (gateway_) note_metering(gateway_->finish(machine_->cancellation()), last);
  trial_->interventions = std::move(interventions_);
  if (!gateway_ && written) told_.end_with(redacted(*written, secrets));
  done.trajectory = gateway_ ? gateway_->trajectory() : told_.trajectory();
  note_cost(last);
  TRY(worked);
  note_ending(last);
  TRY(output.file().close());
  return errors.file().close();
}

Result<> Engagement::prepare() {
  const auto started = Clock::now();
  workplace_ =
      std::make_unique<Workplace>(TRY(Workplace::open(*machine_, *agent_, *assignment_, clock_)));
  if (Attendant* attendant = assignment_->supplies.attendant) {
    Workbench bench =
        TRY(Workbench::open(*machine_, assignment_->prepared.environment, assignment_->workspace));
    attendance_.emplace(*attendant, std::move(bench), clock_,
                        [this](const Help& help, int calls) { note_help(help, calls); });
  }
  if (agent_->provider) TRY(open_gateway(*agent_->provider));
  trial_->seconds.setup += seconds_since(started);
  return {};
}

Result<> Engagement::open_gateway(const Provider& provider) {
  const RunSupplies& supplies = assignment_->supplies;
  const auto on_step = [this, attendant = supplies.attendant](const TrajectoryStep& step) {
    if (attendant != nullptr) attendant->show(step);
    if (step.source != TrajectoryStep::Source::agent) return;
    ++replies_;
    dead_ends_in_a_row_ = 0;
  };
  const auto on_result = [attendant = supplies.attendant](const ToolResult& result) {
    if (attendant != nullptr) attendant->show(result);
  };
  const std::string key = "proctor-stand-in-" + random_hex(16);
  UniqueFd calls =
      TRY(open_file(assignment_->records / call_log_file, O_WRONLY | O_CREAT | O_APPEND));
  Gateway& gateway = gateway_.emplace(
      provider, GatewayOptions{.budget = {.limits = assignment_->task.limits,
                                          .prices = supplies.prices,
                                          .purse = supplies.purse},
                               .log = std::move(calls),
                               .vouchers = assignment_->records,
                               .stand_in_key = key,
                               .observers = {.on_step = on_step, .on_result = on_result},
                               .before_call = [this] { return before_call(); },
                               .on_dead_end = [this] { at_dead_end(); }});
  if (!agent_->definition.is_loop) {
    gateway.serve(TRY(workplace_->offer_model(provider.settings, key)));
  }
  return {};
}

std::unique_ptr<Worker> Engagement::new_worker(AgentLog& output, AgentLog& errors) {
  if (agent_->definition.is_loop && gateway_)
    return std::make_unique<Loop>(*gateway_, *workplace_, output);
  ClientWorker::Outlets outlets{.output = &output, .errors = &errors};
  if (!gateway_) outlets.listener = [this](const StreamEvent& event) { told_.take(event); };
  return std::make_unique<ClientWorker>(agent_->definition, *workplace_, std::move(outlets),
                                        attendance_.has_value());
}

// Each stage is a new session, with its own time.
Result<> Engagement::follow(Course& course, AgentLog& output, AgentLog& errors, Stint& last) {
  std::optional<AgentClock::Pause> pause(std::in_place, clock_);
  for (bool is_first = true;; is_first = false) {
    const std::optional<Stage> stage = TRY(course.begin_stage(workplace_->sandbox()));
    if (!stage) return {};
    workplace_->enter(*stage);
    if (is_first) TRY(workplace_->bring_own_files(machine_->cancellation()));
    clock_.allow(time_limit_ = stage->timeout);
    const std::optional<double> usd_before = last.usd;
    pause.reset();
    TRY(converse(*new_worker(output, errors), prompt_for(agent_->definition, stage->prompt), last));
    pause.emplace(clock_);
    if (usd_before) last.usd = last.usd ? std::optional(*last.usd + *usd_before) : usd_before;
    if (workplace_->went_over_a_limit()) return {};
    TRY(course.end_stage(workplace_->sandbox()));
    if (last.cut_short || last.error) return {};
  }
}

Result<> Engagement::converse(Worker& worker, const std::string& prompt, Stint& last) {
  for (std::optional<std::string> message = prompt; message;) {
    if (!gateway_) told_.add({.source = TrajectoryStep::Source::user, .text = *message});
    Stint stint = TRY(work_once(worker, *message));
    if (!stint.answer) stint.answer = std::move(last.answer);
    last = std::move(stint);
    if (machine_->cancellation().cancelled()) return interrupted();
    // No help could take it further.
    if (!attendance_ || workplace_->is_spent() || dead_ends_in_a_row_ > 0) break;
    message = TRY(attendance_->next_message(last, replies_));
  }
  return {};
}

Result<Stint> Engagement::work_once(Worker& worker, const std::string& message) {
  const auto stint = std::make_shared<Underway>(machine_->cancellation());
  {
    const std::scoped_lock lock(mutex_);
    underway_ = stint;
  }
  Result<Stint> result = worker.work(message, stint->brake.thrown());
  out_of_time_ = result && result->cut_short && !stint->brake.thrown().cancelled();
  stint->ended.cancel();
  return result;
}

std::shared_ptr<Engagement::Underway> Engagement::underway() {
  const std::scoped_lock lock(mutex_);
  return underway_;
}

bool Engagement::before_call() {
  const std::shared_ptr<Underway> stint = underway();
  if (!attendance_ || !stint || attendance_->may_call(replies_)) return true;
  if (agent_->definition.is_loop) {
    stint->brake.stop();
    return false;
  }
  // Clients save their sessions a moment late. One that lived to see its call refused would save
  // that too.
  const AgentClock::Pause pause(clock_);
  stint->brake.stop_soon();
  std::ignore = stint->ended.wait_for(std::chrono::seconds(30));
  return false;
}

// Some clients retry for minutes, whatever they are told.
void Engagement::at_dead_end() {
  const std::shared_ptr<Underway> stint = underway();
  if (++dead_ends_in_a_row_ > 1 && stint) stint->brake.stop_soon();
}

void Engagement::note_help(const Help& help, int calls) {
  Json record{{"kind", help.kind->name},
              {"time", utc_now()},
              {"agent_seconds", to_seconds(clock_.used())},
              {"after_calls", calls},
              {"text", redacted(help.text, secrets_of(*agent_))}};
  if (help.kind->has_path) record["path"] = help.path;
  if (help.checkpoint) record["checkpoint"] = *help.checkpoint;
  if (help.kind->effect == HelpKind::Effect::edit) record["minutes"] = help.minutes;
  std::string summary(help.kind->name);
  if (help.kind->has_path) summary += " " + help.path;
  if (!help.text.empty()) summary += ": " + text_member(record, "text");
  TrajectoryStep step{.source = TrajectoryStep::Source::system,
                      .text = std::move(summary),
                      .extra = {{"intervention", record}}};
  interventions_.push_back(std::move(record));
  if (gateway_) {
    gateway_->record(std::move(step));
  } else {
    told_.add(std::move(step));
  }
}

void Engagement::note_metering(const Metering& metering, const Stint& last) {
  Trial& trial = *trial_;
  trial.usage = metering.usage;
  trial.cost = metering.cost;
  trial.served_model = metering.served_model;
  if (metering.over_cap) trial.hold_against(Reason::infrastructure, *metering.over_cap);
  if (metering.provider_down) trial.hold_against(Reason::provider, *metering.provider_down);
  if (metering.over_budget) trial.hold_against(Reason::budget, *metering.over_budget);
  if (metering.refused) trial.hold_against(Reason::refusal, "the model refused");
  if (!last.cut_short || out_of_time_ || dead_ends_in_a_row_ == 0 || metering.over_budget) return;
  // With no reply yet, the agent has done nothing that could have brought the failures about.
  trial.hold_against(replies_ == 0 ? Reason::provider : Reason::agent_error,
                     "the client was stopped, as its calls kept failing; see calls.jsonl");
}

void Engagement::note_cost(const Stint& last) {
  if (agent_->definition.cost) {
    trial_->cost = *agent_->definition.cost;
  } else if (!trial_->cost.usd && last.usd) {
    trial_->cost = {.usd = last.usd, .basis = "reported"};
  }
}

void Engagement::note_ending(const Stint& last) {
  Trial& trial = *trial_;
  const Limits& limits = assignment_->task.limits;
  if (!trial.interventions.empty()) {
    trial.hold_against(Reason::intervention,
                       "a person helped, with " + counted(trial.interventions.size(), "action"));
  }
  if (trial.process && trial.process->exceeded) {
    trial.hold_against(
        Reason::resource_limit,
        "the agent went over its " + limits.resources.describe(*trial.process->exceeded));
  } else if (out_of_time_) {
    trial.hold_against(Reason::timeout, "the agent was stopped at its time limit of " +
                                            describe_seconds(to_seconds(time_limit_)));
  } else if (last.error) {
    trial.hold_against(Reason::agent_error, *last.error);
  }
}

}  // namespace proctor
