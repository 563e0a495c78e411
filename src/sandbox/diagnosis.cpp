#include "sandbox/diagnosis.hpp"

#include <unistd.h>

#include <sstream>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace proctor {
namespace {

// In a range that Debian and systemd both leave unused. Daemons share `nobody`, and could then
// signal or trace a sandbox.
constexpr uid_t unprivileged_user = 65520;

bool kernel_setting_is(const char* name, std::string_view value) {
  const auto text = read_file(fs::path("/proc/sys") / name);
  return text && trim(*text) == value;
}

}  // namespace

Result<std::optional<uid_t>> user_for_sandboxes() {
  if (geteuid() != 0) return std::nullopt;
  std::istringstream ranges(TRY(read_file("/proc/self/uid_map")));
  bool root_is_borrowed = false;
  for (std::uint64_t inside = 0, outside = 0, count = 0; ranges >> inside >> outside >> count;) {
    if (inside <= unprivileged_user && unprivileged_user < inside + count) return unprivileged_user;
    if (inside == 0) root_is_borrowed = outside != 0;
  }
  // Root of a rootless container is an ordinary user to the host.
  if (root_is_borrowed) return std::nullopt;
  return failure(fmt::format("root cannot become user {} here", unprivileged_user),
                 "run proctor as an ordinary user");
}

std::string remedy_for_sandbox_failure(std::string_view cause) {
  if (cause.contains("Unknown option")) return "upgrade bubblewrap to version 0.8 or later";
  if (kernel_setting_is("kernel/apparmor_restrict_unprivileged_userns", "1")) {
    return "AppArmor restricts user namespaces here: load proctor's profile, as docs/install.md "
           "says, or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, or use "
           "--sandbox docker";
  }
  if (kernel_setting_is("kernel/unprivileged_userns_clone", "0")) {
    return "allow user namespaces: sudo sysctl kernel.unprivileged_userns_clone=1";
  }
  if (kernel_setting_is("user/max_user_namespaces", "0")) {
    return "allow user namespaces: sudo sysctl user.max_user_namespaces=15000";
  }
  if (is_file("/.dockerenv") || is_file("/run/.containerenv")) {
    return "this is a container, which must be allowed to make namespaces: start it with "
           "--privileged, or run proctor on the host";
  }
  return "proctor needs bubblewrap 0.8 or later, and a kernel that lets users make namespaces; "
         "`bwrap --unshare-all --dev-bind / / true` shows whether they work. "
         "Failing that, use --sandbox podman or --sandbox docker";
}

}  // namespace proctor
