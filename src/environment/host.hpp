#pragma once

#include "environment/environment.hpp"

namespace proctor {

// The host's system folders, read-only, with none of its settings. Nothing pins them.
Result<Environment> host_environment(const Machine& machine);

// Brings programs in from the operator's PATH. `place` is where they were asked for. A pinned
// system's own program of that name comes first.
Result<> add_tools(Environment& environment, const Machine& machine, const Strings& names,
                   const Place& place);

// Whether a sandbox would see this path of the host, were it not masked.
bool is_in_system_folders(const fs::path& path);

// As in "x86_64".
std::string host_architecture();
// As in "Debian GNU/Linux 12 (bookworm), x86_64".
std::string describe_host();

}  // namespace proctor
