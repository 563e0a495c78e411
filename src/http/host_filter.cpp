#include "http/host_filter.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "http/client.hpp"
#include "http/operator_proxy.hpp"

namespace proctor::http {
namespace {

constexpr auto patience_with_hosts = std::chrono::minutes(10);
constexpr std::size_t most_tunnels = 128;

// The host that a request is for. A plain request's target loses that part.
std::optional<Url> take_target(Request& request) {
  const bool is_tunnel = request.method == "CONNECT";
  std::string_view text = request.target;
  if (!is_tunnel && !text.starts_with("http://")) return std::nullopt;
  if (!is_tunnel) text.remove_prefix(7);
  const std::string authority(text.substr(0, text.find_first_of("/?")));
  const std::optional<HostRule> named = HostRule::parse(authority);
  if (!named || named->host.contains('*')) return std::nullopt;
  text.remove_prefix(authority.size());
  request.target = fmt::format("{}{}", text.starts_with('/') ? "" : "/", text);
  return Url{.tls = is_tunnel,
             .authority = authority,
             .host = named->host,
             .port = named->port.value_or(is_tunnel ? 443 : 80)};
}

// Connects to the very addresses that were checked, so that a name cannot change its answer.
Result<Connection> reach(const Url& target, const std::vector<Address>& addresses, Request request,
                         const Cancellation& stopping) {
  const std::optional<OperatorProxy> proxy = TRY(OperatorProxy::for_reaching(target));
  if (proxy && target.tls) return proxy->tunnel_to(target, stopping, patience_with_hosts);
  if (!proxy && addresses.empty()) return failure("cannot look up " + target.host);
  Connection connection = TRY(proxy ? Connection::open(proxy->url, stopping, patience_with_hosts)
                                    : Connection::open(addresses, stopping, patience_with_hosts));
  if (target.tls) return connection;
  std::erase_if(request.headers, [](const auto& field) {
    const std::string& name = field.first;
    return name.starts_with("proxy-") || name == "transfer-encoding" || name == "expect";
  });
  TRY(connection.write(request_text(target, request, proxy ? &*proxy : nullptr)));
  return connection;
}

void turn_away(Responder& responder, int status, const std::string& why) {
  std::ignore = responder.send_whole({.status = status}, fmt::format("proctor: {}\n", why));
}

}  // namespace

Result<> try_to_reach(const Url& target, const Cancellation& cancellation) {
  constexpr auto patience = std::chrono::seconds(10);
  if (const std::optional<OperatorProxy> proxy = TRY(OperatorProxy::for_reaching(target))) {
    TRY(proxy->tunnel_to(target, cancellation, patience));
  } else {
    TRY(Connection::open(TRY(look_up(target.host, target.port)), cancellation, patience));
  }
  return {};
}

HostFilter::HostFilter(UniqueFd listener, NetworkPolicy policy,
                       std::function<void(const Visit&)> on_visit)
    : policy_(std::move(policy)), on_visit_(std::move(on_visit)) {
  servers_.emplace_back(
      std::move(listener),
      Server::Handler([this](const Request& request, Responder& to) { serve(request, to); }),
      most_tunnels);
}

void HostFilter::forward_loopback(UniqueFd listener, int port) {
  const auto join_up = [this, port](Connection& client, const Cancellation& stopping) {
    const Url target{.host = "127.0.0.1", .port = port};
    on_visit_({.host = target.host_and_port(), .allowed = true});
    if (auto server = Connection::open(target, stopping, patience_with_hosts))
      client.relay(*server);
  };
  servers_.emplace_back(std::move(listener), Server::StreamHandler(join_up), most_tunnels);
}

Result<std::vector<Address>> HostFilter::admit(const Url& target) const {
  const auto is_listed = [&](const std::string& host) {
    return policy_.open || std::ranges::any_of(policy_.hosts, [&](const HostRule& rule) {
             return rule.covers(host, target.port) ||
                    (rule.host.contains('/') && is_in_range(host, rule.host));
           });
  };
  // Before the look-up, which could itself carry a message out.
  if (!is_listed(target.host)) return failure("it is not on the list of hosts");
  const std::vector<Address> found =
      look_up(target.host, target.port).value_or(std::vector<Address>());
  std::vector<Address> usable;
  std::ranges::copy_if(found, std::back_inserter(usable), [&](const Address& address) {
    return is_public(address.text()) || is_listed(address.text());
  });
  if (found.empty() || !usable.empty()) return usable;
  return failure(
      fmt::format("it resolves to {}, which is not public and is not listed", found[0].text()));
}

void HostFilter::serve(const Request& request, Responder& responder) const {
  Request onward = request;
  const std::optional<Url> target = take_target(onward);
  if (!target) {
    turn_away(responder, 400, "this is a proxy, for CONNECT and for http:// addresses");
    return;
  }
  const std::string host = target->host_and_port();
  const Result<std::vector<Address>> addresses = admit(*target);
  if (!addresses) {
    on_visit_({.host = host, .note = addresses.error().cause});
    turn_away(responder, 403, fmt::format("{} is refused: {}", host, addresses.error().cause));
    return;
  }
  Result<Connection> server = reach(*target, *addresses, std::move(onward), responder.stopping());
  on_visit_({.host = host, .allowed = true, .note = server ? "" : server.error().cause});
  Connection& client = responder.connection();
  if (!server) {
    turn_away(responder, 502, host + " cannot be reached");
  } else if (target->tls) {
    if (client.write("HTTP/1.1 200 Connection established\r\n\r\n")) client.relay(*server);
  } else {
    // Nothing more goes out: a second request could name another host.
    std::string piece;
    while (server->read_into(piece).value_or(false) && client.write(piece)) piece.clear();
  }
}

}  // namespace proctor::http
