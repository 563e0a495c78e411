#pragma once

#include "http/server.hpp"
#include "terms/network.hpp"

namespace proctor::http {

// Connects as the proxy would, and sends nothing.
Result<> try_to_reach(const Url& target, const Cancellation& cancellation);

// The proxy through which a sandbox reaches the hosts that its policy allows, and no others. It
// serves CONNECT and plain HTTP, and goes through the operator's own proxy.
class HostFilter {
 public:
  // `on_visit` is called from the filter's threads.
  HostFilter(UniqueFd listener, NetworkPolicy policy, std::function<void(const Visit&)> on_visit);

  // Joins each connection to `listener` to that port of this machine's 127.0.0.1. Programs send no
  // loopback traffic to a proxy.
  void forward_loopback(UniqueFd listener, int port);

 private:
  void serve(const Request& request, Responder& responder) const;
  // The addresses to try, or else why it is refused. There may be none if the name is unknown here.
  [[nodiscard]] Result<std::vector<Address>> admit(const Url& target) const;

  NetworkPolicy policy_;
  std::function<void(const Visit&)> on_visit_;
  std::list<Server> servers_;  // last, so that their threads end first
};

}  // namespace proctor::http
