#pragma once

#include "environment/machine.hpp"

namespace proctor {

// The system that a command finds in its sandbox.
struct Environment {
  SandboxSpec spec;
  Variables variables;
  std::string identity;                       // changes when the system or a tool is another one
  std::string state;                          // changes also when a package is installed or removed
  fs::path root;                              // of a pinned system; empty for the host's
  std::string workspace = sandbox_workspace;  // where commands find it
};

// What every environment starts from: its variables, and files in /etc that stand in for the
// system's own, so that the host's accounts and names stay out of sight. A pinned `root` keeps its
// accounts, and the rest of its /etc.
Result<Environment> bare_environment(const Machine& machine, const fs::path& root);

// For a command that reaches other hosts: the authorities that this machine believes.
void trust_as_the_host_does(Environment& environment);
// The same for those in a file.
void trust_authorities(Environment& environment, const fs::path& bundle);
std::optional<fs::path> host_authorities();
// By which programs are told of such a file.
const Strings& authority_variables();
// For a command on the host's own network.
void share_the_host_network(Environment& environment);

}  // namespace proctor
