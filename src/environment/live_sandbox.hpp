#pragma once

#include "environment/environment.hpp"
#include "http/host_filter.hpp"
#include "task/environment_settings.hpp"

namespace proctor {

// The terms on which a task's commands run.
struct Conditions {
  Resources limits;
  NetworkPolicy network;
  fs::path network_log;  // gets a line of JSON for each connection, if the policy allows any
  // It keeps a loopback of its own, and reaches even an open network only through the proxy.
  bool network_may_change = false;
  bool has_room = false;  // another sandbox has reserved it, and waits for this one
};

// A sandbox for an agent or a check. Use it and drop it on the thread that opened it.
class LiveSandbox {
 public:
  // Waits until the machine has room for its limits.
  static Result<std::unique_ptr<LiveSandbox>> open(const Machine& machine, Environment environment,
                                                   const Conditions& conditions);

  // The environment's, with those that lead to the proxy.
  [[nodiscard]] const Variables& variables() const { return variables_; }

  // Starts each and waits until it is ready. They run until a command ends that does not leave
  // processes running. Gives what went wrong, if one did not start.
  Result<std::optional<std::string>> start_services(const std::vector<Service>& services);
  // On the sandbox's loopback. Where that is the host's, any free port is taken in place of `port`.
  Result<http::Listener> listen(int port);
  Result<Ending> run(const Command& command, const Cancellation& cancellation) {
    return session_->run(command, cancellation);
  }

  // Cuts the connections that are open, and gives the visits so far, which it then forgets.
  // Requires: the conditions allow it.
  Result<std::vector<Visit>> change_network(const NetworkPolicy& policy);

  // Of all four limits. "none" stands for one that was not set.
  [[nodiscard]] Enforcement enforcement() const;
  // Those that are alike are counted together.
  [[nodiscard]] std::vector<Visit> visits() const;

 private:
  explicit LiveSandbox(const Machine& machine) : machine_(&machine) {}
  Result<> start_filter(const Conditions& conditions);
  Result<> filter_by(const NetworkPolicy& policy);
  void note(const Visit& visit);

  const Machine* machine_;
  Variables variables_;
  std::string workspace_;
  bool on_host_network_ = false;
  std::shared_ptr<void> room_;
  std::unique_ptr<Session> session_;

  mutable std::mutex mutex_;
  std::vector<Visit> visits_;
  UniqueFd log_;
  UniqueFd filter_socket_;
  std::size_t lines_logged_ = 0;
  std::optional<http::HostFilter> filter_;  // last, so that its threads end first
};

}  // namespace proctor
