#include "sandbox/container.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <mutex>
#include <set>

#include <fmt/format.h>

#include "base/archive.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "base/parallel.hpp"
#include "sandbox/diagnosis.hpp"
#include "sandbox/init_channel.hpp"

namespace proctor {
namespace {

constexpr const char* channel_folder = "/proctor/channel";

using Links = std::map<std::string, std::string>;

struct Identity {
  std::optional<uid_t> separate;  // on the host
  uid_t inner = 0;
  Strings arguments;
  bool is_rootless = false;
};

Result<Identity> identity_under(const ContainerEngine& engine) {
  const char* question =
      engine.is_podman() ? "rootless={{.Host.Security.Rootless}}" : "{{.SecurityOptions}}";
  const std::string answer =
      TRY(engine.ask({"info", "--format", question}, {.timeout = engine_patience}));
  const std::optional<uid_t> separate = TRY(user_for_sandboxes());
  Identity identity{.separate = separate, .inner = separate.value_or(geteuid())};
  identity.is_rootless = answer == "rootless=true" || answer.contains("name=rootless");
  gid_t group = separate.value_or(getegid());
  if (answer == "rootless=true") identity.arguments = {"--userns=keep-id"};
  // Rootless Docker shows the operator's files as root's, and has no other choice.
  if (answer.contains("name=rootless")) identity.inner = group = 0;
  identity.arguments.push_back(fmt::format("--user={}:{}", identity.inner, group));
  return identity;
}

// The engines read a mount's options as a line of CSV.
std::string mount_field(std::string_view key, const std::string& value) {
  std::string field = fmt::format("{}={}", key, value);
  if (field.find_first_of(",\"\n") == std::string::npos) return field;
  return fmt::format("\"{}\"", replace_all(field, "\"", "\"\""));
}

std::string mount_argument(const ContainerEngine& engine, const std::string& target,
                           const MountEntry& entry) {
  if (entry.kind == MountEntry::Kind::memory) {
    // Podman would fill it with the very files that it is to hide.
    return fmt::format("--mount=type=tmpfs,{},tmpfs-size=4096{}", mount_field("target", target),
                       engine.is_podman() ? ",notmpcopyup" : "");
  }
  return fmt::format("--mount=type=bind,{},{}{}", mount_field("source", entry.sources.at(0)),
                     mount_field("target", target),
                     entry.kind == MountEntry::Kind::read_only ? ",readonly" : "");
}

Result<UniqueFd> listen_in(const fs::path& folder) {
  // A socket's path must be short, and the folder's may not be.
  const UniqueFd opened = TRY(open_file(folder, O_PATH | O_DIRECTORY));
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format_to(&address.sun_path[0], "/proc/self/fd/{}/socket", opened.get());
  UniqueFd listener(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
  if (!listener ||
      bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener.get(), 1) != 0) {
    return errno_failure("listen in", folder);
  }
  return listener;
}

class Containers final : public Sandbox {
 public:
  Containers(ContainerEngine engine, Identity identity, const Scratch& scratch)
      : engine_(std::move(engine)), identity_(std::move(identity)), scratch_(&scratch) {}

  [[nodiscard]] std::string name() const override { return engine_.name; }
  [[nodiscard]] bool has_overlays() const override { return false; }
  [[nodiscard]] std::optional<uid_t> separate_user() const override { return identity_.separate; }
  [[nodiscard]] uid_t inner_user() const override { return identity_.inner; }

  [[nodiscard]] Result<std::unique_ptr<Session>> start(const SandboxSpec& spec) const override {
    const std::string image =
        TRY(spec.system.empty() ? image_with(spec.links) : image_of(spec.system));
    MountTable mounts = TRY(make_mount_table(spec, *this, *scratch_, Backing::disk));
    const fs::path channel = mounts.made.emplace_back(TRY(scratch_->folder())).path();
    UniqueFd listener = TRY(listen_in(channel));
    TRY(adopt(channel));
    mounts.entries[channel_folder] = {.sources = {channel}};
    // Otherwise the engine lays its own over these.
    for (const std::string name : {"hosts", "hostname", "resolv.conf"}) {
      if (!mounts.entries.contains("/etc") || mounts.entries["/etc"].sources.empty()) break;
      const fs::path file = mounts.entries["/etc"].sources[0] / name;
      if (is_file(file)) mounts.entries.insert({"/etc/" + name, {.sources = {file}}});
    }

    const std::string container = new_container_name(*scratch_);
    Strings arguments = run_arguments(spec, container);
    for (const auto& [target, entry] : mounts.entries) {
      // Docker's daemon might make a missing one, as root.
      std::error_code ignored;
      if (!entry.sources.empty() && !fs::exists(entry.sources[0], ignored)) {
        return failure("the sandbox did not start: there is no " + entry.sources[0].string());
      }
      arguments.push_back(mount_argument(engine_, target, entry));
    }
    arguments.insert(arguments.end(), {image, init_path});
    if (!spec.system.empty()) arguments.insert(arguments.end(), {"--system", system_owner()});
    arguments.push_back(fmt::format("{}/socket", channel_folder));
    Invocation invocation = engine_.invocation(std::move(arguments));
    // Podman leaves a file named oom in its folder when a container runs out of memory.
    invocation.folder = scratch_->path();
    return launch_session({.invocation = std::move(invocation),
                           .listener = std::move(listener),
                           .mounts = std::move(mounts),
                           .limits = spec.limits,
                           .cgroup_of =
                               [](pid_t pid, const SelfMover& /*unused*/) {
                                 return std::make_shared<Cgroup>(Cgroup::of(std::to_string(pid)));
                               },
                           .clean_up = [this, container] { engine_.remove(container); }});
  }

  // An engine refuses to start a container with a limit for which it has no controller.
  Result<> try_out() {
    const SandboxSpec spec{.limits = {.cpus = 0.5, .memory = 64 * mebibyte, .processes = 64}};
    for (bool* choice : {&sets_quotas_, &sets_limits_}) {
      if (start(spec)) return {};
      *choice = false;
    }
    TRY(start(spec));
    return {};
  }

 private:
  [[nodiscard]] Strings run_arguments(const SandboxSpec& spec, const std::string& container) const {
    Strings arguments{"run",
                      "--rm",
                      "--pull=never",
                      "--name=" + container,
                      "--label=" + container_label(*scratch_),
                      "--log-driver=none",
                      "--init=false",
                      "--cap-drop=ALL",
                      "--security-opt=no-new-privileges",
                      "--security-opt=label=disable",
                      "--hostname=sandbox",
                      spec.host_network ? "--network=host" : "--network=none"};
    const auto add = [&arguments](const Strings& more) {
      arguments.insert(arguments.end(), more.begin(), more.end());
    };
    if (spec.system.empty()) {
      add({"--read-only"});
      add(identity_.arguments);
    } else {
      // The engine's own profiles would refuse the namespaces that each command is put in.
      add({"--user=0:0", "--cap-add=CHOWN", "--cap-add=SETUID", "--cap-add=SETGID",
           "--cap-add=SETFCAP", "--security-opt=seccomp=unconfined",
           "--security-opt=apparmor=unconfined"});
      if (!spec.host_network) add({"--sysctl=net.ipv4.ip_unprivileged_port_start=0"});
    }
    if (engine_.is_podman()) {
      add({"--http-proxy=false", "--read-only-tmpfs=false", "--no-hosts", "--passwd=false"});
      add(ContainerEngine::own_limits());
    }
    const Resources& limits = spec.limits;
    if (sets_limits_ && limits.memory) {
      add({fmt::format("--memory={}", *limits.memory),
           fmt::format("--memory-swap={}", *limits.memory)});
    }
    if (sets_limits_ && limits.processes) {
      add({fmt::format("--pids-limit={}", *limits.processes + 1)});
    }
    // Docker refuses more than the machine has.
    if (sets_quotas_ && limits.cpus && *limits.cpus <= processor_count()) {
      add({fmt::format("--cpus={:.2f}", *limits.cpus)});
    }
    return arguments;
  }

  // Links are all that a mount cannot supply.
  Result<std::string> image_with(const Links& links) const {
    std::string image = "localhost/proctor-sandbox:" + sha256(json_line(links)).substr(0, 16);
    const std::scoped_lock lock(mutex_);
    if (images_.contains(image)) return image;
    if (!engine_.ask({"image", "inspect", image}, {.timeout = engine_patience})) {
      const TempFolder folder = TRY(scratch_->folder());
      const fs::path root = folder.path() / "root";
      TRY(make_folders(root / "proctor"));
      for (const auto& [path, target] : links) {
        const fs::path link = root / fs::path(path).relative_path();
        TRY(make_folders(link.parent_path()));
        if (symlink(target.c_str(), link.c_str()) != 0) return errno_failure("write", link);
      }
      const fs::path file = folder.path() / "image.tar";
      ArchiveWriter archive = TRY(ArchiveWriter::create(file, Compression::none));
      TRY(archive.add_folder(root, ""));
      TRY(archive.finish());
      TRY(engine_.ask({"import", file, image}, {.timeout = engine_patience}));
    }
    images_.insert(image);
    return image;
  }

  // A rootless engine shows the operator as root.
  [[nodiscard]] std::string system_owner() const {
    return std::to_string(identity_.is_rootless ? 0 : identity_.inner);
  }

  Result<std::string> image_of(const fs::path& system) const {
    const std::string owner = system_owner();
    std::string image =
        "localhost/proctor-system:" + sha256(json_line({system.string(), owner})).substr(0, 16);
    const std::scoped_lock lock(mutex_);
    if (images_.contains(image)) return image;
    if (!engine_.ask({"image", "inspect", image}, {.timeout = engine_patience})) {
      const TempFolder folder = TRY(scratch_->folder());
      const fs::path recipe = folder.path() / "Dockerfile";
      TRY(write_file(recipe, fmt::format("FROM scratch\nCOPY --chown={0}:{0} . /\n", owner)));
      TRY(engine_.ask(
          {"build", "--force-rm", "--tag=" + image, "--file=" + recipe.string(), system}));
    }
    images_.insert(image);
    return image;
  }

  ContainerEngine engine_;
  Identity identity_;
  const Scratch* scratch_;
  bool sets_limits_ = true;
  bool sets_quotas_ = true;
  mutable std::mutex mutex_;
  mutable std::set<std::string> images_;
};

}  // namespace

Result<std::unique_ptr<Sandbox>> open_containers(const ContainerEngine& engine,
                                                 const Scratch& scratch) {
  const auto opened = [&]() -> Result<std::unique_ptr<Sandbox>> {
    auto sandbox = std::make_unique<Containers>(engine, TRY(identity_under(engine)), scratch);
    engine.remove_abandoned(scratch);
    TRY(sandbox->try_out());
    return sandbox;
  };
  Result<std::unique_ptr<Sandbox>> sandbox = opened();
  if (sandbox) return sandbox;
  return failure(
      sandbox.error().cause,
      fmt::format("make sure that `{} run` works for you, on this machine", engine.name));
}

}  // namespace proctor
