#include "sandbox/bubblewrap.hpp"

#include <fcntl.h>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/installation.hpp"
#include "sandbox/diagnosis.hpp"
#include "sandbox/init_channel.hpp"

namespace proctor {
namespace {

constexpr uid_t user_within = 1000;

// bubblewrap's command line. For root it goes through proctor-drop-root, which moves each source.
class CommandLine {
 public:
  CommandLine(const fs::path& bwrap, std::optional<uid_t> user) : user_(user) {
    program_ = source(bwrap);
  }

  void add(const Strings& words) { words_.insert(words_.end(), words.begin(), words.end()); }

  void add_mount(const std::string& target, const MountEntry& entry) {
    using enum MountEntry::Kind;
    if (entry.kind == memory) {
      add({"--tmpfs", target});
    } else if (entry.kind == overlay) {
      for (const fs::path& layer : entry.sources) add({"--overlay-src", source(layer)});
      add({"--tmp-overlay", target});
    } else {
      add({entry.kind == writable ? "--bind" : "--ro-bind", source(entry.sources.at(0)), target});
    }
  }

  // bubblewrap reads the whole table of mounts for each one that it binds. So where the root will
  // be read-only, an empty folder is made in it, and a file of /etc is copied. Says if it was.
  bool add_without_mounting(const std::string& target, const MountEntry& entry,
                            const MountTable& mounts) {
    const auto holds_it = [&](const auto& other) {
      return other.first != target && is_within(target, other.first);
    };
    if (entry.kind != MountEntry::Kind::read_only || std::ranges::any_of(mounts.entries, holds_it))
      return false;
    const fs::path& from = entry.sources.at(0);
    if (std::error_code ignored; is_folder(from) && fs::is_empty(from, ignored)) {
      add({"--dir", target});
      return true;
    }
    if (!target.starts_with("/etc/") || !is_file(from)) return false;
    Result<UniqueFd> file = open_file(from, O_RDONLY);
    if (!file) return false;
    add({"--perms", "0644", "--file", std::to_string(init::channel_fd + 1 + files_.size()),
         target});
    files_.push_back(std::move(*file));
    return true;
  }

  std::vector<UniqueFd> take_files() { return std::move(files_); }

  // `changes` holds the folders "upper" and "work", which must lie in one mount.
  void add_root_overlay(const fs::path& system, const fs::path& changes) {
    const std::string folder = source(changes);
    add({"--overlay-src", source(system), "--overlay", folder + "/upper", folder + "/work", "/"});
  }

  [[nodiscard]] Invocation invocation() const {
    if (!user_) return {.program = program_, .arguments = words_, .folder = "/"};
    Strings arguments{std::to_string(*user_)};
    arguments.insert(arguments.end(), sources_.begin(), sources_.end());
    arguments.insert(arguments.end(), {"--", program_});
    arguments.insert(arguments.end(), words_.begin(), words_.end());
    return {.program = helper_program("proctor-drop-root"), .arguments = std::move(arguments)};
  }

 private:
  std::string source(const fs::path& path) {
    if (!user_) return path;
    sources_.push_back(path);
    return fmt::format("/tmp/{}", sources_.size() - 1);
  }

  std::optional<uid_t> user_;
  Strings sources_;
  Strings words_;
  std::vector<UniqueFd> files_;
  std::string program_;
};

class Bubblewrap final : public Sandbox {
 public:
  Bubblewrap(fs::path program, std::optional<uid_t> user, bool overlays, const Scratch& scratch,
             const CgroupMaker& cgroups)
      : program_(std::move(program)),
        user_(user),
        overlays_(overlays),
        scratch_(&scratch),
        cgroups_(&cgroups) {}

  [[nodiscard]] std::string name() const override { return "bubblewrap"; }
  [[nodiscard]] bool has_overlays() const override { return overlays_; }
  [[nodiscard]] std::optional<uid_t> separate_user() const override { return user_; }
  [[nodiscard]] uid_t inner_user() const override { return user_within; }

  [[nodiscard]] Result<std::unique_ptr<Session>> start(const SandboxSpec& spec) const override {
    Result<std::unique_ptr<Session>> session = start_with(spec, overlays_);
    // Not every file system can hold an overlay's changes.
    return session || spec.system.empty() || !overlays_ ? std::move(session)
                                                        : start_with(spec, false);
  }

 private:
  [[nodiscard]] Result<std::unique_ptr<Session>> start_with(const SandboxSpec& spec,
                                                            bool root_overlay) const {
    CommandLine line(program_, user_);
    line.add({"--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts"});
    line.add({"--unshare-cgroup-try", "--cap-drop", "ALL", "--hostname", "sandbox"});
    if (!spec.host_network) line.add({"--unshare-net"});
    line.add({"--die-with-parent", "--new-session", "--as-pid-1", "--clearenv"});
    // Files in memory would count against its limit, and would not count as disk.
    const Backing backing =
        spec.limits.memory || spec.limits.disk ? Backing::disk : Backing::memory;
    MountTable mounts = TRY(make_mount_table(spec, *this, *scratch_, backing));
    if (spec.system.empty()) {
      const std::string id = std::to_string(user_within);
      line.add({"--disable-userns", "--uid", id, "--gid", id});
    } else {
      // Pid 1 opens the low ports, and gives each command a user namespace of its own.
      line.add(
          {"--uid", "0", "--gid", "0", "--cap-add", "CAP_NET_ADMIN", "--cap-add", "CAP_SETFCAP"});
      TRY(add_system(line, spec.system, root_overlay, mounts));
    }
    line.add({"--proc", "/proc", "--dev", "/dev"});
    for (const auto& [target, entry] : mounts.entries) {
      if (!spec.system.empty() || !line.add_without_mounting(target, entry, mounts))
        line.add_mount(target, entry);
    }
    for (const auto& [path, target] : spec.links) line.add({"--symlink", target, path});
    line.add(spec.system.empty() ? Strings{"--remount-ro", "/", "--chdir", "/", init_path}
                                 : Strings{"--chdir", "/", init_path, "--system", "0"});
    return launch_session({.invocation = line.invocation(),
                           .files = line.take_files(),
                           .mounts = std::move(mounts),
                           .limits = spec.limits,
                           .cgroup_of =
                               [&](pid_t pid, const SelfMover& mover) {
                                 return cgroups_->confine(pid, spec.limits, mover);
                               },
                           .process_count = ProcessCount::own});
  }

  // Its changes go to disk, since an installer can write gigabytes.
  Result<> add_system(CommandLine& line, const fs::path& system, bool overlay,
                      MountTable& mounts) const {
    const fs::path folder = mounts.made.emplace_back(TRY(scratch_->folder())).path();
    if (overlay) {
      for (const char* part : {"upper", "work"}) TRY(make_folders(folder / part));
      line.add_root_overlay(system, folder);
    } else {
      TRY(copy_folder(system, folder / "copy", FileTimes::keep));
      line.add_mount("/", {.kind = MountEntry::Kind::writable, .sources = {folder / "copy"}});
    }
    return adopt(folder);
  }

  fs::path program_;
  std::optional<uid_t> user_;
  bool overlays_;
  const Scratch* scratch_;
  const CgroupMaker* cgroups_;
};

// Pid 1 answers only once every namespace and mount is in place.
Result<> try_out(const Sandbox& sandbox, const Scratch& scratch) {
  const TempFolder lower = TRY(scratch.folder());
  const TempFolder upper = TRY(scratch.folder());
  TRY(sandbox.adopt(lower.path()));
  TRY(sandbox.adopt(upper.path()));
  const LayeredMount mount{
      .layers = {{.folder = lower.path()}, {.folder = upper.path(), .removed = {"file"}}},
      .target = sandbox_workspace};
  const std::unique_ptr<Session> session = TRY(sandbox.start({.layered_mounts = {mount}}));
  TRY(session->listen(0));
  return {};
}

}  // namespace

Result<std::unique_ptr<Sandbox>> open_bubblewrap(const Scratch& scratch) {
  const std::optional<fs::path> program = find_program("bwrap");
  if (!program) {
    return failure("bubblewrap (bwrap) is not on PATH",
                   "install it: sudo apt-get install bubblewrap");
  }
  const std::optional<uid_t> user = TRY(user_for_sandboxes());
  // One for the process, since finding it may move the process.
  static const CgroupMaker cgroups;
  Result<> tried;
  for (const bool overlays : {true, false}) {
    auto sandbox = std::make_unique<Bubblewrap>(*program, user, overlays, scratch, cgroups);
    tried = try_out(*sandbox, scratch);
    if (tried) return sandbox;
  }
  return failure(tried.error().cause, remedy_for_sandbox_failure(tried.error().cause));
}

}  // namespace proctor
