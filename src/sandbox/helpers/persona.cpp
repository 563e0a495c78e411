#include "sandbox/helpers/persona.hpp"

#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace proctor::init {
namespace {

bool write_setting(const char* path, const std::string& text) {
  const int file = open(path, O_WRONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool is_written = std::cmp_equal(write(file, text.data(), text.size()), text.size());
  close(file);
  return is_written;
}

std::string mapping(std::uint32_t inner, std::uint32_t outer) {
  return std::to_string(inner) + " " + std::to_string(outer) + " 1";
}

// Root keeps its power over the system's own files, and has none over mounts or other commands.
bool keep_only_file_powers() {
  constexpr std::array kept{CAP_CHOWN, CAP_DAC_OVERRIDE, CAP_FOWNER, CAP_SETGID, CAP_SETUID};
  for (int power = 0; prctl(PR_CAPBSET_READ, power) >= 0; ++power) {
    if (std::ranges::count(kept, power) == 0 && prctl(PR_CAPBSET_DROP, power) != 0) return false;
  }
  return true;
}

}  // namespace

bool take_over_system(std::uint32_t owner) {
  // An engine sets this itself, and on the host's network it is not ours to set.
  write_setting("/proc/sys/net/ipv4/ip_unprivileged_port_start", "0");
  if (geteuid() == owner) return true;
  return chown("/", owner, owner) == 0 && setgroups(0, nullptr) == 0 &&
         setresgid(owner, owner, owner) == 0 && setresuid(owner, owner, owner) == 0;
}

bool assume_persona(std::uint32_t user, std::uint32_t group, std::span<char* const> views) {
  const uid_t own_user = geteuid();
  const gid_t own_group = getegid();
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0 || !write_setting("/proc/self/setgroups", "deny") ||
      !write_setting("/proc/self/uid_map", mapping(user, own_user)) ||
      !write_setting("/proc/self/gid_map", mapping(group, own_group))) {
    return false;
  }
  for (std::size_t i = 0; i + 1 < views.size(); i += 2) {
    if (mount(views[i], views[i + 1], nullptr, MS_BIND | MS_REC, nullptr) != 0) return false;
  }
  return keep_only_file_powers();
}

}  // namespace proctor::init
