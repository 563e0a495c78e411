#include "environment/setup.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/installation.hpp"
#include "environment/online_step.hpp"
#include "environment/package_settings.hpp"

namespace proctor {
namespace {

// Offline, Cargo finds a mirror's crates only if it is told the mirror's address, which the agent
// must not be. So they are first copied to a plain folder.
constexpr const char* vendoring_script = R"sh(mkdir -p "$CARGO_HOME"
CARGO_HOME=~/.cargo cargo vendor {} --respect-source-config --manifest-path {} \
  /deps/cargo/vendor >"$CARGO_HOME/config.toml" || exit
)sh";

// What an install step left in the cache.
struct Installed {
  fs::path folder;  // empty before the first step
  std::string digest;
  std::set<std::string> given;  // the files that it was handed, which are no part of its result
};

Result<> run_setup_script(const Machine& machine, const Task& task, Environment environment,
                          const std::string& script, const fs::path& folder) {
  TRY(machine.go_online_to(fmt::format("set {} up: {}", task.id, script)));
  TRY(machine.sandbox().adopt(folder));
  environment.spec.mounts.insert(
      environment.spec.mounts.end(),
      {{.source = folder / "tree", .target = environment.workspace, .writable = true},
       {.source = folder / "deps", .target = dependencies_folder, .writable = true}});
  // pip then installs under PYTHONUSERBASE, since the system's folders are read-only.
  environment.variables.emplace("PIP_BREAK_SYSTEM_PACKAGES", "1");
  OnlineStep step{.folder = environment.workspace, .timeout = task.environment.setup_timeout};
  const std::string& lockfile = task.environment.lockfile;
  const fs::path crates = lockfile.ends_with("Cargo.lock") ? lockfile : "Cargo.lock";
  const fs::path manifest = crates.parent_path() / "Cargo.toml";
  step.has_own_crates = cargo_uses_a_mirror() && is_file(folder / "tree" / manifest);
  if (step.has_own_crates) {
    step.script = fmt::format(vendoring_script, is_file(folder / "tree" / crates) ? "--locked" : "",
                              shell_quote(manifest.string()));
  }
  step.script += script;
  const Result<> ran = run_online(machine, std::move(environment), step);
  if (ran) return {};
  Error error = ran.error().while_doing("the set-up failed");
  if (error.remedy.empty()) {
    error.remedy = fmt::format("mend `{}` in task.toml; {}",
                               script == task.environment.setup ? "setup" : "install",
                               task.environment.pinned() != nullptr
                                   ? "the programs that it runs must be in the pinned environment"
                                   : "a program from outside /usr must be named in `tools`");
  }
  return Failure(std::move(error));
}

// Beneath what `folder` has: nothing is replaced, and no link of its own is followed.
Result<> lay_installed(const Installed& installed, const fs::path& folder) {
  TRY(make_folders(folder / "deps"));
  if (installed.folder.empty()) return {};
  TRY(copy_folder(installed.folder / "deps", folder / "deps", FileTimes::keep));
  return copy_folder(
      installed.folder / "tree", folder / "tree", FileTimes::keep, [&](const Entry& entry) {
        std::error_code ignored;
        const auto status = fs::symlink_status(folder / "tree" / entry.path, ignored);
        if (!fs::exists(status)) return !installed.given.contains(entry.path);
        return fs::is_directory(status) && entry.type == Entry::Type::folder;
      });
}

// Makes each copy that is as it was a link to its original, so that many tasks take the disk of
// one. They start as copies because a script could write through a link.
Result<> share_unchanged(const Installed& installed, const fs::path& folder) {
  if (installed.folder.empty()) return {};
  const fs::path spare = folder / "link";
  return walk_folder(installed.folder, [&](const Entry& entry) -> Result<bool> {
    const fs::path original = installed.folder / entry.path;
    const fs::path copy = folder / entry.path;
    struct stat then{};
    struct stat now{};
    if (lstat(original.c_str(), &then) != 0 || lstat(copy.c_str(), &now) != 0) return false;
    if (S_ISREG(now.st_mode) && now.st_mode == then.st_mode && now.st_size == then.st_size &&
        now.st_mtim.tv_sec == then.st_mtim.tv_sec && now.st_mtim.tv_nsec == then.st_mtim.tv_nsec &&
        link(original.c_str(), spare.c_str()) == 0 && rename(spare.c_str(), copy.c_str()) != 0) {
      return errno_failure("link", copy);
    }
    return S_ISDIR(now.st_mode);
  });
}

Result<> hand_files_over(const InstallStep& step, const fs::path& source, const fs::path& tree) {
  TRY(make_folders(tree));
  for (const auto& [path, text] : step.write) {
    TRY(make_folders((tree / path).parent_path()));
    TRY(write_file(tree / path, text));
  }
  for (const std::string& path : step.files) TRY(copy_path(source, tree, path));
  return {};
}

Result<std::string> digest_step(const InstallStep& step, const std::string& earlier,
                                const Listing& source) {
  Digest digest;
  digest.field(earlier).field(describe_install_steps({step}));
  for (const std::string& path : step.files) {
    const auto file = source.find(path);
    if (file == source.end()) {
      return bad_input(step.place, fmt::format("the source has no file \"{}\"", path),
                       "give its path from the top of the workspace");
    }
    digest.field(file->second.id);
  }
  return digest.hex();
}

}  // namespace

std::string describe_install_steps(const std::vector<InstallStep>& steps) {
  std::string text;
  for (const InstallStep& step : steps) text += json_line({step.run, step.files, step.write});
  return text;
}

Result<> set_workspace_up(const Machine& machine, const Task& task, const Environment& environment,
                          const Listing& source, const fs::path& folder) {
  Installed installed{
      .digest = json_line({proctor_version(), environment.identity, task.environment.variables})};
  for (const InstallStep& step : task.environment.install) {
    const auto install = [&](const fs::path& draft) -> Result<> {
      TRY(hand_files_over(step, folder / "tree", draft / "tree"));
      TRY(lay_installed(installed, draft));
      TRY(run_setup_script(machine, task, environment, step.run, draft));
      TRY(share_unchanged(installed, draft));
      return write_file(draft / "description", "for " + task.id);
    };
    Installed next{.digest = TRY(digest_step(step, installed.digest, source)),
                   .given = {step.files.begin(), step.files.end()}};
    for (const auto& [path, text] : step.write) next.given.insert(path);
    next.folder =
        TRY(machine.cache().obtain("installs", next.digest, machine.cancellation(), install));
    installed = std::move(next);
  }
  TRY(lay_installed(installed, folder));
  if (task.environment.setup.empty()) {
    TRY(machine.sandbox().adopt(folder));
  } else {
    TRY(run_setup_script(machine, task, environment, task.environment.setup, folder));
  }
  return share_unchanged(installed, folder);
}

}  // namespace proctor
