#include "grade/harbor_box.hpp"

#include <sys/stat.h>

#include <fmt/format.h>

#include "model/redactor.hpp"
#include "task/harbor_task.hpp"

namespace proctor {
namespace {

constexpr const char* empty_folder = "empty";

// Takes the folder, the script, then its arguments. It enters the folder itself, so that an agent
// cannot keep a command from starting.
constexpr const char* launching_script = R"sh(cd "$1" 2>/dev/null; script=$2; shift 2
command -v bash >/dev/null && exec bash -c "$script" bash "$@"
exec sh -c "$script" sh "$@")sh";

// Harbor gives the entry point a command that sleeps. One that never comes to it gets ten seconds.
constexpr const char* entrypoint_script = R"sh(mark=/dev/shm/entered
("$@" sh -c ": >$mark; exec sleep 999999999"; echo "it exited with status $?" >$mark.over) \
  >$mark.log 2>&1 </dev/null &
tries=0
until [ -e $mark ] || [ $((tries += 1)) -gt 100 ]; do
  [ -e $mark.over ] && { tail -c 2000 $mark.log; cat $mark.over; exit 1; }
  sleep 0.1
done
sleep 1)sh";

// A name that the sandbox has given an address itself must not be sent to the proxy.
Strings names_in_hosts_file(std::string_view text) {
  Strings names;
  for (const std::string_view line : split(text, '\n')) {
    const std::string entry = replace_all(line.substr(0, line.find('#')), "\t", " ");
    for (const std::string_view word : split(entry, ' ')) {
      if (HostRule::parse(word) && names.size() < 500) names.emplace_back(word);
    }
  }
  return names;
}

}  // namespace

Result<> stage_scripts(const fs::path& from, const fs::path& to, const std::string& entry) {
  TRY(make_folders(to));
  if (is_folder(from)) TRY(copy_folder(from, to, FileTimes::keep));
  const std::optional<std::string> saved = read_untrusted_file(to / entry, 16 * mebibyte);
  if (!saved) return {};
  const std::string_view first_line = std::string_view(*saved).substr(0, saved->find('\n'));
  if (!saved->starts_with("\x7f"
                          "ELF") &&
      (!first_line.starts_with("#!") || first_line.ends_with('\r') || first_line.contains('\0'))) {
    TRY(write_file(to / entry, read_text_file(to / entry).value_or(*saved)));
  }
  if (chmod((to / entry).c_str(), 0755) != 0) return errno_failure("write", to / entry);
  return {};
}

HarborBox::HarborBox(const Machine& machine, const Task& task, const HarborEnvironment& settings,
                     WholeSystem system)
    : machine_(&machine),
      task_(&task),
      settings_(&settings),
      system_(std::move(system)),
      folder_(settings.folder.empty() ? system_.working_folder : settings.folder) {}

Result<HarborBox> HarborBox::of(const Machine& machine, const Task& task,
                                const HarborEnvironment& settings, const SystemRecipe& recipe) {
  const System system = TRY(obtain_system(machine, recipe));
  return HarborBox(machine, task, settings, TRY(open_whole(machine, system)));
}

Result<std::unique_ptr<LiveSandbox>> HarborBox::start(Environment environment,
                                                      const fs::path& private_files,
                                                      Conditions conditions) const {
  TRY(make_folders(private_files / empty_folder));
  TRY(machine_->sandbox().adopt(private_files / empty_folder));
  environment.spec.mounts.push_back(
      {.source = private_files, .target = harbor_private_folder, .writable = true});
  conditions.limits = settings_->limits;
  // Changes to the system lie in no folder that could be watched.
  conditions.limits.disk.reset();
  conditions.network = settings_->network;
  conditions.network_may_change = true;
  auto sandbox = TRY(LiveSandbox::open(*machine_, std::move(environment), conditions));
  TRY(insist(*sandbox,
             {.script = R"(mkdir -p /logs/agent /logs/artifacts /logs/verifier "$1")",
              .arguments = {folder_}},
             "start the container"));
  if (!system_.entrypoint.empty()) {
    TRY(insist(*sandbox,
               {.script = entrypoint_script,
                .arguments = system_.entrypoint,
                .phase = {.timeout = std::chrono::minutes(5)}},
               "start the image's entry point"));
  }
  if (settings_->health) TRY(await_health(*sandbox, *settings_->health));
  return sandbox;
}

Result<Stage> HarborBox::terms_of(const HarborPhase& phase) const {
  const Account account = TRY(system_.account_of(phase.user));
  Stage stage{.timeout = phase.timeout, .folder = folder_, .persona = account.persona};
  for (const Variables* table : {&account.variables, &settings_->variables, &phase.variables}) {
    for (const auto& [name, value] : TRY(fill_in_variables(*task_, *table)))
      stage.variables[name] = value;
  }
  stage.persona.views = {
      {fmt::format("{}/{}", harbor_private_folder, empty_folder), harbor_private_folder}};
  return stage;
}

Result<Stage> HarborBox::stage_for(LiveSandbox& sandbox, const HarborPhase& phase) const {
  Stage stage = TRY(terms_of(phase));
  std::string hosts;
  const Job read_hosts{.script = "head -c 20000 /etc/hosts", .output = [&](std::string_view bytes) {
                         if (hosts.size() < 20'000) hosts += bytes;
                       }};
  TRY(run_on(sandbox, read_hosts, TRY(terms_of(read_hosts.phase))));
  const std::string own = join(names_in_hosts_file(hosts), ",");
  for (const char* name : {"NO_PROXY", "no_proxy"}) {
    stage.variables.emplace(name, fmt::format("{},{}", sandbox.variables().at(name), own));
  }
  return stage;
}

Result<Ending> HarborBox::run(LiveSandbox& sandbox, const Job& job) const {
  return run_on(sandbox, job, TRY(stage_for(sandbox, job.phase)));
}

Result<Ending> HarborBox::run_on(LiveSandbox& sandbox, const Job& job, const Stage& stage) const {
  Command command{.arguments = {"/bin/sh", "-c", launching_script, "sh", folder_, job.script},
                  .environment = stage.variables,
                  .folder = "/",
                  .output = job.output,
                  .errors = job.output,
                  .timeout = stage.timeout,
                  .leave_running = true,
                  .persona = stage.persona};
  std::ranges::copy(job.arguments, std::back_inserter(command.arguments));
  command.environment.insert(sandbox.variables().begin(), sandbox.variables().end());
  // Before the last view, which hides where they come from.
  for (auto& views = command.persona.views; const auto& [from, to] : job.views) {
    views.emplace(views.end() - 1, fmt::format("{}/{}", harbor_private_folder, from), to);
  }
  return sandbox.run(command, machine_->cancellation());
}

Result<> HarborBox::insist(LiveSandbox& sandbox, Job job, std::string_view purpose) const {
  std::string said;
  job.output = [&said](std::string_view bytes) {
    said += bytes;
    said.erase(0, said.size() - std::min(said.size(), 4 * kibibyte));
  };
  const Ending ending = TRY(run(sandbox, job));
  if (ending.status == 0) return {};
  std::string how = "it ran past its limit of " + describe_seconds(to_seconds(job.phase.timeout));
  if (ending.status) how = fmt::format("it exited with status {}", *ending.status);
  if (ending.exceeded) how = "it went over its " + settings_->limits.describe(*ending.exceeded);
  return failure(fmt::format("cannot {}: {}{}{}", purpose, how,
                             said.empty() ? "" : ". Its log ends:\n",
                             last_lines(redacted(said, host_values_of(*task_)), 10)));
}

Result<> HarborBox::await_health(LiveSandbox& sandbox, const HealthCheck& health) const {
  const Deadline grace_ends = Clock::now() + health.start_period;
  const Job job{.script = health.command, .phase = {.timeout = health.timeout}};
  for (std::int64_t failures = 0;;) {
    const bool is_starting = Clock::now() < grace_ends;
    const Result<> passed = insist(sandbox, job, "pass the task's health check");
    if (passed || (!is_starting && ++failures >= health.retries)) return passed;
    if (machine_->cancellation().wait_for(is_starting ? health.start_interval : health.interval)) {
      return interrupted();
    }
  }
}

}  // namespace proctor
