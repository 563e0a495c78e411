#include "environment/live_sandbox.hpp"

#include <fcntl.h>
#include <netinet/in.h>

#include <algorithm>

#include <fmt/format.h>

#include "http/operator_proxy.hpp"

namespace proctor {
namespace {

// Any port would do, as each sandbox has its own loopback. Projects' own servers avoid this one.
constexpr int filter_port = 19808;
constexpr std::size_t most_visits_listed = 200;
constexpr std::size_t most_visits_logged = 20'000;

// Takes the command that starts a service, the one that asks it, and its log. The first may stay in
// the foreground or not.
constexpr const char* service_script = R"sh(
(sh -c "$1" || echo $? >"$3.failed") >"$3" 2>&1 </dev/null &
until sh -c "$2" >"$3.ready" 2>&1; do
  [ -s "$3.failed" ] && exit "$(cat "$3.failed")"
  sleep 0.05
done
)sh";

}  // namespace

Result<std::unique_ptr<LiveSandbox>> LiveSandbox::open(const Machine& machine,
                                                       Environment environment,
                                                       const Conditions& conditions) {
  const NetworkPolicy& network = conditions.network;
  std::unique_ptr<LiveSandbox> live(new LiveSandbox(machine));
  if (!machine.options().slots && !conditions.has_room) {
    live->room_ = TRY(machine.capacity().reserve(conditions.limits, machine.cancellation()));
  }
  const bool may_change = conditions.network_may_change;
  if (may_change) {
    // Otherwise the system's own authorities stand, since a task may add to them.
    if (http::OperatorProxy::is_set() || host_variable("SSL_CERT_FILE"))
      trust_as_the_host_does(environment);
  } else if (network.is_none()) {
    // So that they use what the set-up fetched, and do not wait for a registry.
    environment.variables.insert({{"GOPROXY", "off"}, {"CARGO_NET_OFFLINE", "true"}});
  } else {
    trust_as_the_host_does(environment);
  }
  live->on_host_network_ = network.open && !may_change;
  if (live->on_host_network_) share_the_host_network(environment);
  environment.spec.limits = conditions.limits;
  live->session_ = TRY(machine.sandbox().start(environment.spec));
  live->workspace_ = environment.workspace;
  live->variables_ = std::move(environment.variables);
  // Under an open network it serves only to keep the operator's proxy, and its password, outside.
  if (may_change || (network.open ? http::OperatorProxy::is_set() : !network.hosts.empty())) {
    TRY(live->start_filter(conditions));
  }
  return live;
}

Result<> LiveSandbox::start_filter(const Conditions& conditions) {
  log_ = TRY(open_file(conditions.network_log, O_WRONLY | O_CREAT | O_APPEND));
  http::Listener listener = TRY(listen(filter_port));
  const std::string address = fmt::format("http://127.0.0.1:{}", listener.port);
  const std::string own = "localhost,127.0.0.1,::1";
  const Variables proxy{{"HTTP_PROXY", address}, {"HTTPS_PROXY", address}, {"NO_PROXY", own}};
  for (const auto& [name, value] : proxy) variables_[name] = variables_[lower_case(name)] = value;
  variables_["NODE_USE_ENV_PROXY"] = "1";
  filter_socket_ = std::move(listener.socket);
  return filter_by(conditions.network);
}

Result<std::vector<Visit>> LiveSandbox::change_network(const NetworkPolicy& policy) {
  filter_.reset();
  std::vector<Visit> earlier = std::exchange(visits_, {});
  TRY(filter_by(policy));
  return earlier;
}

Result<> LiveSandbox::filter_by(const NetworkPolicy& policy) {
  UniqueFd socket(fcntl(filter_socket_.get(), F_DUPFD_CLOEXEC, 0));
  if (!socket) return errno_failure("listen in the sandbox");
  http::HostFilter& filter =
      filter_.emplace(std::move(socket), policy, [this](const Visit& visit) { note(visit); });
  for (const HostRule& rule : policy.hosts) {
    if (rule.host != "127.0.0.1" || !rule.port || on_host_network_) continue;
    // A low port cannot be had, and is still reached through the proxy.
    if (Result<UniqueFd> inside = session_->listen(*rule.port)) {
      filter.forward_loopback(std::move(*inside), *rule.port);
    }
  }
  return {};
}

void LiveSandbox::note(const Visit& visit) {
  const std::scoped_lock lock(mutex_);
  const auto same = std::ranges::find_if(visits_, [&](const Visit& old) {
    return old.host == visit.host && old.allowed == visit.allowed && old.note == visit.note;
  });
  if (same != visits_.end()) {
    ++same->count;
  } else if (visits_.size() < most_visits_listed) {
    visits_.push_back(visit);
  }
  if (++lines_logged_ > most_visits_logged) return;
  const Json line{
      {"time", utc_now()}, {"host", visit.host}, {"allowed", visit.allowed}, {"note", visit.note}};
  // A full disk is reported when the trial's record is written.
  std::ignore = write_all(log_.get(), json_line(line) + "\n");
}

std::vector<Visit> LiveSandbox::visits() const {
  const std::scoped_lock lock(mutex_);
  return visits_;
}

Enforcement LiveSandbox::enforcement() const {
  Enforcement all = session_->enforcement();
  for (const char* limit : {"cpus", "memory", "processes", "disk"}) all.emplace(limit, "none");
  return all;
}

Result<http::Listener> LiveSandbox::listen(int port) {
  UniqueFd socket = TRY(session_->listen(on_host_network_ ? 0 : port));
  sockaddr_in address{};
  socklen_t length = sizeof address;
  if (getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &length) != 0) {
    return errno_failure("listen in the sandbox");
  }
  return http::Listener{.socket = std::move(socket), .port = ntohs(address.sin_port)};
}

Result<std::optional<std::string>> LiveSandbox::start_services(
    const std::vector<Service>& services) {
  for (std::size_t i = 0; i < services.size(); ++i) {
    const Service& service = services[i];
    const std::string log = fmt::format("/var/tmp/service-{}.log", i + 1);
    Command command{
        .arguments = {"/bin/sh", "-c", service_script, "sh", service.start, service.ready, log},
        .environment = variables_,
        .folder = workspace_,
        .timeout = service.timeout,
        .leave_running = true};
    const Ending ending = TRY(run(command, machine_->cancellation()));
    if (ending.status == 0) continue;

    std::string said;
    command.arguments = {"/bin/sh", "-c", R"(tail -c 2000 "$0"; tail -c 300 "$0.ready")", log};
    command.output = [&said](std::string_view bytes) { said += bytes; };
    TRY(run(command, machine_->cancellation()));
    std::string what = "was not ready in " + describe_seconds(to_seconds(service.timeout));
    if (ending.status) what = fmt::format("exited with status {}", *ending.status);
    if (ending.exceeded) what = fmt::format("went over the {} limit", *ending.exceeded);
    return fmt::format("service {} {}{}{}", i + 1, what, said.empty() ? "" : ". Its log ends:\n",
                       last_lines(said, 15));
  }
  return std::nullopt;
}

}  // namespace proctor
