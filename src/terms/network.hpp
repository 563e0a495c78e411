#pragma once

#include "base/json.hpp"
#include "base/text.hpp"

namespace proctor {

// One entry of a list of hosts: "example.com", "*.example.com", "10.0.0.5:8443" or "[::1]:80".
struct HostRule {
  std::string host;         // in lower case, with no brackets; a Harbor task's may be a range
  std::optional<int> port;  // none for any

  // Nothing for text of another form.
  static std::optional<HostRule> parse(std::string_view text);
  [[nodiscard]] bool covers(std::string_view name, int wanted_port) const;
  [[nodiscard]] std::string text() const;
};

// An attempt to reach a host.
struct Visit {
  std::string host;  // with its port
  bool allowed = false;
  std::string note;  // why it was refused, or why it failed
  std::int64_t count = 1;
};

// Where an agent may connect to, beyond its own loopback.
struct NetworkPolicy {
  bool open = false;
  std::vector<HostRule> hosts;

  [[nodiscard]] bool is_none() const { return !open && hosts.empty(); }
  [[nodiscard]] Strings host_names() const;
  // As a task writes it: "none", "open" or the list.
  [[nodiscard]] Json json() const;
};

}  // namespace proctor
