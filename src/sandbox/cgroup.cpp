#include "sandbox/cgroup.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/process.hpp"

namespace proctor {
namespace {

constexpr std::array controllers{"cpu", "memory", "pids"};
constexpr std::int64_t cpu_period = 100'000;  // microseconds; the kernel's default
constexpr std::string_view group_prefix = "proctor.";

std::string control_text(const fs::path& file) {
  return std::string(trim(read_file(file).value_or("")));
}

bool set_control(const fs::path& file, const auto& value) {
  const Result<UniqueFd> fd = open_file(file, O_WRONLY);
  return fd && write_all(fd->get(), fmt::format("{}", value));
}

bool lists(std::string_view list, char separator, std::string_view word) {
  return std::ranges::count(split(list, separator), word) > 0;
}

// From a file with a name and a number on each line.
std::int64_t counter(const fs::path& file, std::string_view name) {
  const std::string text = control_text(file);
  for (const std::string_view line : split(text, '\n')) {
    const auto words = split(line, ' ');
    if (words.size() == 2 && words[0] == name) return parse_integer(words[1]).value_or(0);
  }
  return 0;
}

// Where a group is to be found. An empty controller stands for version 2.
fs::path mounted_group(std::string_view mounts, std::string_view controller,
                       const fs::path& group) {
  for (const std::string_view line : split(mounts, '\n')) {
    const auto fields = split(line, ' ');
    if (fields.size() < 10) continue;
    const std::string_view type = fields[fields.size() - 3];
    const bool fits = controller.empty()
                          ? type == "cgroup2"
                          : type == "cgroup" && lists(fields.back(), ',', controller);
    if (!fits || !is_within(group, fields[3]) || group.string().contains("/..")) continue;
    return real_path(fs::path(fields[4]) / group.lexically_relative(fields[3]));
  }
  return {};
}

// Version 2 hands controllers down only from a group with no process in it. So this process moves
// into a child, which works where it is alone in a group that it may write to.
bool vacate(const fs::path& folder) {
  if (control_text(folder / "cgroup.procs") != std::to_string(getpid())) return false;
  const fs::path own = folder / "proctor";
  mkdir(own.c_str(), 0755);
  return set_control(own / "cgroup.procs", getpid());
}

// In a login session systemd gives a process a group of its own. Elsewhere, as in a cluster's job,
// that would take it out of limits that somebody else has set.
bool move_to_own_scope(const fs::path& folder) {
  const std::optional<fs::path> busctl = find_program("busctl");
  if (!busctl || !folder.string().contains("/user.slice/")) return false;
  const std::string scope = fmt::format("proctor-{}.scope", random_hex(6));
  const Result<ProgramResult> asked =
      run_program({.program = *busctl,
                   .arguments = {geteuid() == 0 ? "--system" : "--user", "--timeout=5", "call",
                                 "org.freedesktop.systemd1", "/org/freedesktop/systemd1",
                                 "org.freedesktop.systemd1.Manager", "StartTransientUnit",
                                 "ssa(sv)a(sa(sv))", scope, "fail", "2", "PIDs", "au", "1",
                                 std::to_string(getpid()), "Delegate", "b", "true", "0"},
                   .environment = host_variables()});
  if (!asked || asked->status != 0) return false;
  for (const Deadline deadline = Clock::now() + std::chrono::seconds(2); Clock::now() < deadline;) {
    if (control_text("/proc/self/cgroup").contains(scope)) return true;
    std::this_thread::sleep_for(Duration(5));
  }
  return false;
}

Cgroup delegated_group(Cgroup own) {
  const auto folder = [&own] { return own.folders.empty() ? "" : own.folders.begin()->second; };
  if (folder().empty()) return {};
  // The root group, which has no type, may hold both processes and children.
  if (is_file(folder() / "cgroup.type") && !vacate(folder())) {
    if (!move_to_own_scope(folder())) return {};
    own = Cgroup::of("self");
    if (folder().empty() || !vacate(folder())) return {};
  }
  std::erase_if(own.folders, [](const auto& entry) {
    return !set_control(entry.second / "cgroup.subtree_control", "+" + entry.first);
  });
  return own;
}

void remove_abandoned_groups(const fs::path& parent) {
  for (const Entry& entry : list_folder(parent).value_or(std::vector<Entry>())) {
    if (entry.type != Entry::Type::folder || !entry.path.starts_with(group_prefix)) continue;
    const std::optional<std::int64_t> owner = parse_integer(split(entry.path, '.')[1]);
    if (owner && kill(static_cast<pid_t>(*owner), 0) != 0 && errno == ESRCH) {
      rmdir((parent / entry.path).c_str());
    }
  }
}

bool set_limit(const Cgroup& group, std::string_view controller, const fs::path& folder,
               const Resources& limits) {
  const bool is_old = group.version == 1;
  if (controller == "pids") {
    return limits.processes && set_control(folder / "pids.max", *limits.processes + 1);
  }
  if (controller == "cpu") {
    const std::int64_t quota = std::llround(limits.cpus.value_or(0) * cpu_period);
    return limits.cpus && set_control(folder / (is_old ? "cpu.cfs_quota_us" : "cpu.max"), quota);
  }
  if (!limits.memory) return false;
  const bool is_set =
      set_control(folder / (is_old ? "memory.limit_in_bytes" : "memory.max"), *limits.memory);
  // Swap would let it use more. A kernel that does not count swap has no such file.
  set_control(folder / (is_old ? "memory.memsw.limit_in_bytes" : "memory.swap.max"),
              is_old ? *limits.memory : 0);
  return is_set;
}

}  // namespace

Cgroup Cgroup::of(const std::string& process) {
  const std::string mounts = control_text("/proc/self/mountinfo");
  const std::string memberships = control_text(fs::path("/proc") / process / "cgroup");
  Cgroup old{.version = 1};
  Cgroup unified{.version = 2};
  for (const std::string_view line : split(memberships, '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() < 3) continue;
    const fs::path group = line.substr(fields[0].size() + fields[1].size() + 2);
    for (const char* controller : controllers) {
      const bool is_unified = fields[1].empty();
      if (!is_unified && !lists(fields[1], ',', controller)) continue;
      const fs::path folder = mounted_group(mounts, is_unified ? "" : controller, group);
      if (folder.empty()) continue;
      if (is_unified && !lists(control_text(folder / "cgroup.controllers"), ' ', controller)) {
        continue;
      }
      (is_unified ? unified : old).folders[controller] = folder;
    }
  }
  if (!old.folders.empty()) return old;
  return unified.folders.empty() ? Cgroup() : unified;
}

Resources Cgroup::limits() const {
  const bool is_old = version == 1;
  Resources found;
  for (const auto& [controller, folder] : folders) {
    if (controller == "pids") {
      found.processes = parse_integer(control_text(folder / "pids.max"));
    } else if (controller == "memory") {
      found.memory =
          parse_integer(control_text(folder / (is_old ? "memory.limit_in_bytes" : "memory.max")));
    } else {
      const std::string both = is_old ? control_text(folder / "cpu.cfs_quota_us") + " " +
                                            control_text(folder / "cpu.cfs_period_us")
                                      : control_text(folder / "cpu.max");
      const auto quota = static_cast<double>(parse_integer(split(both, ' ').front()).value_or(0));
      const auto period = static_cast<double>(parse_integer(split(both, ' ').back()).value_or(0));
      if (quota > 0 && period > 0) found.cpus = quota / period;
    }
  }
  return found;
}

std::optional<std::string> Cgroup::breach() const {
  if (const auto memory = folders.find("memory"); memory != folders.end()) {
    const fs::path& folder = memory->second;
    // A kill is counted also when it is the whole machine that ran out.
    const bool was_full =
        version == 2 ? counter(folder / "memory.events", "oom") > 0
                     : control_text(folder / "memory.failcnt") != "0" ||
                           parse_integer(control_text(folder / "memory.memsw.failcnt")) > 0;
    const char* events = version == 2 ? "memory.events" : "memory.oom_control";
    if (was_full && counter(folder / events, "oom_kill") > 0) return "memory";
  }
  const auto pids = folders.find("pids");
  if (pids != folders.end() && counter(pids->second / "pids.events", "max") > 0) return "processes";
  return std::nullopt;
}

CgroupMaker::CgroupMaker() : parent_(Cgroup::of("self")) {
  if (parent_.version == 2) parent_ = delegated_group(parent_);
  std::erase_if(parent_.folders,
                [](const auto& entry) { return access(entry.second.c_str(), W_OK) != 0; });
  for (const auto& [controller, folder] : parent_.folders) remove_abandoned_groups(folder);
}

std::shared_ptr<const Cgroup> CgroupMaker::confine(pid_t process, const Resources& limits,
                                                   const SelfMover& move_itself) const {
  const std::string name = fmt::format("{}{}.{}", group_prefix, getpid(), random_hex(4));
  Cgroup group{.version = parent_.version};
  std::set<fs::path> made;
  for (const auto& [controller, parent] : parent_.folders) {
    const fs::path folder = parent / name;
    if (mkdir(folder.c_str(), 0755) == 0) made.insert(folder);
    if (!set_limit(group, controller, folder, limits)) continue;
    // Only version 1 has this file.
    const Result<UniqueFd> threads = open_file(folder / "tasks", O_WRONLY);
    if ((threads && move_itself && move_itself(threads->get())) ||
        set_control(folder / "cgroup.procs", process)) {
      group.folders[controller] = folder;
    }
  }
  return {new Cgroup(std::move(group)), [made](const Cgroup* done) {
            for (const fs::path& folder : made) rmdir(folder.c_str());
            delete done;
          }};
}

}  // namespace proctor
