#include "terms/network.hpp"

#include <arpa/inet.h>

#include <algorithm>

#include <fmt/format.h>

namespace proctor {
namespace {

bool is_host_name(std::string_view name) {
  if (name.starts_with("*.")) name.remove_prefix(2);
  return std::ranges::all_of(split(name, '.'), [](std::string_view label) {
    return !label.empty() && !label.starts_with('-') &&
           label.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") ==
               std::string_view::npos;
  });
}

}  // namespace

std::optional<HostRule> HostRule::parse(std::string_view text) {
  HostRule rule;
  if (const std::size_t colon = text.rfind(':');
      colon != std::string_view::npos && !text.ends_with(']')) {
    const std::int64_t port = parse_integer(text.substr(colon + 1)).value_or(0);
    if (port < 1 || port > 65535) return std::nullopt;
    rule.port = static_cast<int>(port);
    text = text.substr(0, colon);
  }
  if (text.starts_with('[') && text.ends_with(']')) {
    // An IPv6 address has many spellings.
    in6_addr address{};
    std::array<char, INET6_ADDRSTRLEN> usual{};
    const std::string written(text.substr(1, text.size() - 2));
    if (inet_pton(AF_INET6, written.c_str(), &address) != 1) return std::nullopt;
    rule.host = inet_ntop(AF_INET6, &address, usual.data(), usual.size());
    return rule;
  }
  if (text.ends_with('.')) text.remove_suffix(1);
  rule.host = lower_case(text);
  return is_host_name(rule.host) ? std::optional(rule) : std::nullopt;
}

bool HostRule::covers(std::string_view name, int wanted_port) const {
  if (port && *port != wanted_port) return false;
  return host.starts_with("*.") ? name.ends_with(host.substr(1)) : name == host;
}

std::string HostRule::text() const {
  const std::string name =
      host.contains(':') && !host.contains('/') ? fmt::format("[{}]", host) : host;
  return port ? fmt::format("{}:{}", name, *port) : name;
}

Strings NetworkPolicy::host_names() const {
  Strings names;
  for (const HostRule& rule : hosts) names.push_back(rule.text());
  return names;
}

Json NetworkPolicy::json() const {
  if (open) return "open";
  return hosts.empty() ? Json("none") : Json(host_names());
}

}  // namespace proctor
