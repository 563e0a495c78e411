#include "environment/online_step.hpp"

#include <fcntl.h>

#include <algorithm>

#include <fmt/format.h>

#include "base/capped_log.hpp"
#include "environment/package_settings.hpp"

namespace proctor {
namespace {

Result<bool> holds_any(const fs::path& file, const Strings& secrets) {
  const std::size_t overlap = std::ranges::max(secrets, {}, &std::string::size).size();
  const UniqueFd fd = TRY(open_file(file, O_RDONLY | O_NOFOLLOW));
  bool found = false;
  std::string window;
  TRY(read_to_end(fd.get(), [&](std::string_view piece) {
    window.erase(0, window.size() - std::min(window.size(), overlap));
    window += piece;
    found |=
        std::ranges::any_of(secrets, [&](const auto& secret) { return window.contains(secret); });
  }));
  return found;
}

Result<> expect_no_secret(const Mount& output, const Strings& secrets) {
  if (secrets.empty() || !output.writable) return {};
  return walk_folder(output.source, [&](const Entry& entry) -> Result<bool> {
    if (entry.type != Entry::Type::file || !TRY(holds_any(output.source / entry.path, secrets))) {
      return true;
    }
    return failure(fmt::format("it copied one of your credentials to {}/{}, where an agent would "
                               "see it",
                               output.target, entry.path),
                   "end the command by deleting that file, or taking the credential out of it");
  });
}

}  // namespace

Result<> run_online(const Machine& machine, Environment environment, const OnlineStep& step) {
  const std::vector<Mount> outputs = environment.spec.mounts;
  const TempFolder folder = TRY(machine.temp_folder());
  const Strings secrets = TRY(add_package_settings(environment, folder.path()));
  TRY(machine.sandbox().adopt(folder.path()));
  // Cargo's own home is kept, so its settings go where it also looks: above the workspace.
  if (const fs::path file = folder.path() / "home/.cargo/config.toml";
      is_file(file) && !step.has_own_crates) {
    environment.spec.mounts.push_back({.source = file, .target = "/.cargo/config.toml"});
  }
  share_the_host_network(environment);
  if (!environment.spec.system.empty()) environment.variables["HOME"] = sandbox_home;

  CappedLog log = TRY(CappedLog::create(folder.path() / "log"));
  const Command command{.arguments = {"sh", "-c", step.script},
                        .environment = environment.variables,
                        .folder = step.folder,
                        .output = log.sink(),
                        .errors = log.sink(),
                        .timeout = step.timeout};
  const Ending ending = TRY(machine.run(environment.spec, command));
  if (ending.status == 0) {
    for (const Mount& output : outputs) TRY(expect_no_secret(output, secrets));
    return {};
  }
  const std::string what =
      ending.status ? fmt::format("it exited with status {}", *ending.status)
                    : "it ran past its limit of " + describe_seconds(to_seconds(step.timeout));
  const std::string said = without_secrets(log.ending(), secrets);
  return failure(said.empty() ? what : fmt::format("{}. Its log ends:\n{}", what, said));
}

}  // namespace proctor
