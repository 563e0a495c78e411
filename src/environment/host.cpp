#include "environment/host.hpp"

#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/glob.hpp"
#include "environment/tools.hpp"

namespace proctor {
namespace {

constexpr std::array system_folders{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"};
constexpr const char* tools_folder = "/proctor/tools";

// The parts of /etc that programs need in order to start, and that hold nobody's settings.
const Strings& system_parts_of_etc() {
  static const Strings globs{"alternatives", "ld.so.cache", "os-release", "mime.types", "protocols",
                             "services",     "fonts",       "java-*",     "python3*"};
  return globs;
}

Result<> add_etc(SandboxSpec& spec) {
  Strings parts{"ssl/certs", "ssl/openssl.cnf"};
  const std::vector<Entry> entries = TRY(list_folder("/etc"));
  for (const Entry& entry : entries) {
    if (any_glob_matches(system_parts_of_etc(), entry.path)) parts.push_back(entry.path);
  }
  for (const std::string& part : parts) {
    const std::string path = "/etc/" + part;
    if (is_file(path) || is_folder(path)) spec.mounts.push_back({.source = path, .target = path});
  }
  return {};
}

// The folder itself, or a higher one if the sandbox could not pass through that to mount over it.
fs::path reachable_part(const fs::path& mount, const fs::path& folder) {
  fs::path part = mount;
  for (const fs::path& name : folder.lexically_relative(mount)) {
    part /= name;
    struct stat status{};
    if (stat(part.c_str(), &status) != 0 || (status.st_mode & S_IXOTH) == 0) break;
  }
  return part;
}

void mask_within(SandboxSpec& spec, const fs::path& mount, const std::vector<fs::path>& paths) {
  for (const fs::path& path : paths) {
    if (path == mount || !is_within(path, mount) || !is_folder(path)) continue;
    const fs::path part = reachable_part(mount, path);
    if (std::ranges::any_of(spec.masked, [&](const auto& old) { return is_within(part, old); })) {
      continue;
    }
    std::erase_if(spec.masked, [&](const auto& old) { return is_within(old, part); });
    spec.masked.push_back(part);
  }
}

bool has_program(const Environment& environment, const std::string& name) {
  if (environment.root.empty()) return false;
  return std::ranges::any_of(
      split(environment.variables.at("PATH"), ':'), [&](const fs::path& folder) {
        std::error_code ignored;
        return fs::exists(
            fs::symlink_status(environment.root / folder.relative_path() / name, ignored));
      });
}

std::string change_time(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return fmt::format("{}.{}", status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

}  // namespace

bool is_in_system_folders(const fs::path& path) {
  return std::ranges::any_of(system_folders, [&](const char* top) { return is_within(path, top); });
}

std::string host_architecture() {
  utsname kernel{};
  uname(&kernel);
  return static_cast<const char*>(kernel.machine);
}

std::string describe_host() {
  std::string name = "Linux";
  const std::string release = read_file("/etc/os-release").value_or("");
  for (const std::string_view line : split(release, '\n')) {
    if (line.starts_with("PRETTY_NAME=")) name = replace_all(line.substr(12), "\"", "");
  }
  return fmt::format("{}, {}", name, host_architecture());
}

Result<Environment> host_environment(const Machine& machine) {
  Environment environment = TRY(bare_environment(machine, {}));
  environment.identity = describe_host();

  std::vector<fs::path> unwanted = machine.private_folders();
  unwanted.insert(unwanted.end(), {"/usr/etc", "/usr/local/etc", "/usr/local/src", "/usr/home"});
  for (const std::string folder : system_folders) {
    if (const auto target = read_link(folder)) {
      environment.spec.links[folder] = *target;
    } else if (is_folder(folder)) {
      environment.spec.mounts.push_back({.source = folder, .target = folder});
      mask_within(environment.spec, folder, unwanted);
    }
  }
  TRY(add_etc(environment.spec));
  for (const char* path : {"/usr/bin", "/usr/local/bin", "/var/lib/dpkg/status"}) {
    environment.state += change_time(path) + " ";
  }
  return environment;
}

Result<> add_tools(Environment& environment, const Machine& machine, const Strings& names,
                   const Place& place) {
  SandboxSpec& spec = environment.spec;
  std::string& search_path = environment.variables["PATH"];
  for (const std::string& name : names) {
    if (has_program(environment, name)) continue;
    const Tool tool = TRY(find_tool(name, place));
    if (!environment.root.empty() && is_in_system_folders(tool.program)) {
      return failure(
          fmt::format("the pinned environment has no \"{}\", and the host's is part of its system",
                      name),
          "add its package to the task's environment, or use --env host");
    }
    spec.links.emplace(fmt::format("{}/{}", tools_folder, name), tool.program);
    environment.identity +=
        fmt::format(", {} {}", tool.program.string(), change_time(tool.program));

    // Toolchains know where they were installed, so each keeps its path.
    const bool is_visible =
        environment.root.empty() && std::ranges::any_of(spec.mounts, [&](const Mount& mount) {
          return is_within(tool.program, mount.target);
        });
    if (!is_visible) {
      // A pinned system's folders are read-only, so an empty one makes room for the mount.
      const fs::path top = "/" / *tool.installation.relative_path().begin();
      if (!environment.root.empty() && top != "/home" && top != "/tmp") spec.masked.push_back(top);
      spec.mounts.push_back({.source = tool.installation, .target = tool.installation});
      mask_within(spec, tool.installation, machine.private_folders());
    }
    // Its companions come too: rustc with cargo, npm with node.
    const std::string folder = tool.program.parent_path();
    if (!(":" + search_path + ":").contains(":" + folder + ":")) {
      search_path = fmt::format("{}:{}", folder, search_path);
    }
  }
  if (!names.empty()) search_path = fmt::format("{}:{}", tools_folder, search_path);
  return {};
}

}  // namespace proctor
