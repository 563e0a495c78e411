#include "agent/workplace.hpp"

#include <fmt/format.h>

namespace proctor {
namespace {

// Any port would do, as each sandbox has its own loopback. Projects' own servers avoid this one.
constexpr int gateway_port = 19807;
constexpr const char* prompt_path = "/proctor/prompt.md";
constexpr const char* workspace_files_folder = "/proctor/workspace";

Conditions conditions_for(const Agent& agent, const Assignment& assignment) {
  Conditions conditions{.limits = assignment.task.limits.resources,
                        .network = assignment.task.environment.network,
                        .network_log = assignment.records / "network.jsonl"};
  if (!conditions.network.open) {
    std::ranges::copy(agent.hosts, std::back_inserter(conditions.network.hosts));
  }
  return conditions;
}

}  // namespace

Result<Workplace> Workplace::open(const Machine& machine, const ReadyAgent& agent,
                                  const Assignment& assignment, const AgentClock& clock) {
  Workplace place(agent, clock, TRY(machine.temp_folder()));
  place.given_ = {{"PROCTOR_PROMPT", prompt_path}, {"PROCTOR_ANSWER", "/proctor/out/answer"}};
  if (const auto model = agent.definition.model_name()) place.given_["PROCTOR_MODEL"] = *model;
  place.is_on_course_ = assignment.course != nullptr;
  place.stage_.folder = assignment.prepared.environment.workspace;
  Environment environment = TRY(place.furnish(machine, assignment));
  if (place.is_on_course_) {
    place.sandbox_ = TRY(assignment.course->open(std::move(environment), agent.definition.hosts));
    return place;
  }
  place.sandbox_ = TRY(LiveSandbox::open(machine, std::move(environment),
                                         conditions_for(agent.definition, assignment)));
  TRY(place.bring_own_files(machine.cancellation()));
  const auto trouble = TRY(place.sandbox_->start_services(assignment.task.environment.services));
  if (trouble) return failure(*trouble, "mend `services` in task.toml");
  return place;
}

Result<Environment> Workplace::furnish(const Machine& machine, const Assignment& assignment) {
  const fs::path& exchange = exchange_.path();
  Environment environment = assignment.prepared.environment;
  TRY(add_tools(environment, machine, agent_->definition.tools, agent_->definition.place));
  TRY(make_folders(exchange / "out"));
  TRY(write_file(exchange / "prompt.md", assignment.prompt));
  TRY(machine.sandbox().adopt(exchange));
  std::vector<Mount>& mounts = environment.spec.mounts;
  if (!is_on_course_) {
    TRY(machine.sandbox().adopt(assignment.workspace));
    mounts.push_back({.source = assignment.workspace, .target = folder(), .writable = true});
  } else if (!agent_->overlay.empty()) {
    mounts.push_back({.source = agent_->overlay, .target = workspace_files_folder});
  }
  mounts.insert(mounts.end(), agent_->mounts.begin(), agent_->mounts.end());
  mounts.insert(mounts.end(),
                {{.source = exchange / "prompt.md", .target = prompt_path},
                 {.source = exchange / "out", .target = "/proctor/out", .writable = true}});
  return environment;
}

Result<> Workplace::bring_own_files(const Cancellation& cancellation) {
  if (!agent_->definition.home.empty()) {
    const Variables& variables =
        stage_.variables.contains("HOME") ? stage_.variables : sandbox_->variables();
    TRY(copy_within(home_files_folder, variables.at("HOME"), cancellation));
  }
  if (!is_on_course_ || agent_->overlay.empty()) return {};
  return copy_within(workspace_files_folder, folder(), cancellation);
}

Result<> Workplace::copy_within(const char* from, const std::string& to,
                                const Cancellation& cancellation) {
  std::string said;
  const Command copy{.arguments = {"sh", "-c", R"(mkdir -p "$1" && cp -RP "$0/." "$1")", from, to},
                     .environment = sandbox_->variables(),
                     .folder = "/",
                     .errors = [&](std::string_view bytes) { said += bytes; },
                     .timeout = std::chrono::minutes(5),
                     .leave_running = is_on_course_,
                     .persona = stage_.persona};
  if (TRY(sandbox_->run(copy, cancellation)).status == 0) return {};
  return failure("cannot copy the agent's own files: " + last_lines(said, 3));
}

Result<UniqueFd> Workplace::offer_model(const ModelSettings& model,
                                        const std::string& stand_in_key) {
  http::Listener listener = TRY(sandbox_->listen(gateway_port));
  given_.insert({{"PROCTOR_MODEL_PROTOCOL", model.protocol},
                 {"PROCTOR_MODEL_URL", fmt::format("http://127.0.0.1:{}", listener.port)},
                 {"PROCTOR_MODEL_KEY", stand_in_key}});
  return std::move(listener.socket);
}

Result<> Workplace::hand_over(const std::string& message,
                              const std::optional<std::string>& session) {
  if (session) given_["PROCTOR_SESSION"] = *session;
  return write_file(exchange_.path() / "prompt.md", message);
}

std::string Workplace::expand(std::string text) const {
  for (const auto& [name, value] : given_) {
    text = replace_all(text, fmt::format("${{{}}}", name), value);
  }
  return text;
}

Result<Ending> Workplace::run(Command command, const Cancellation& stop) {
  Variables usual = stage_.variables;
  usual.insert(sandbox_->variables().begin(), sandbox_->variables().end());
  command.environment = usual;
  if (command.folder == sandbox_workspace) command.folder = folder();
  command.persona = stage_.persona;
  // The verifier may look for a server that the agent started.
  command.leave_running |= is_on_course_;
  for (const auto& [name, value] : agent_->definition.env) {
    command.environment[name] = replace_all(expand(value), "${PATH}", usual.at("PATH"));
  }
  for (const Variables* more : {&agent_->secrets, &std::as_const(given_)}) {
    for (const auto& [name, value] : *more) command.environment[name] = value;
  }
  command.timeout = std::min(command.timeout, clock_->left());
  command.time_off = [this, before = clock_->time_off()] { return clock_->time_off() - before; };

  const Result<Ending> ran = sandbox_->run(command, stop);
  if (!ran && ran.error().kind != Error::Kind::interrupted) return Failure(ran.error());
  Ending ending = ran.value_or(Ending());
  used_.exit_status = ending.status;
  used_.cpu_seconds += ending.cpu_seconds;
  used_.peak_memory = std::max(used_.peak_memory, ending.peak_total_memory);
  if (ending.exceeded) used_.exceeded = ending.exceeded;
  return ending;
}

bool Workplace::is_spent() const { return used_.exceeded || clock_->left() == Duration::zero(); }

std::optional<std::string> Workplace::close(Trial& trial) {
  trial.enforcement = sandbox_->enforcement();
  std::ranges::move(sandbox_->visits(), std::back_inserter(trial.network));
  trial.process = used_;
  sandbox_.reset();
  return read_untrusted_file(exchange_.path() / "out/answer", longest_answer);
}

}  // namespace proctor
