#include "agent/client_install.hpp"

#include <re2/re2.h>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/glob.hpp"
#include "base/installation.hpp"
#include "environment/online_step.hpp"
#include "environment/system_builders.hpp"

namespace proctor {
namespace {

Result<fs::path> folder_of(const OwnProgram& own) {
  const std::optional<fs::path> found = find_program(own.name);
  if (!found) {
    return failure(fmt::format("its program \"{}\" is not on PATH", own.name),
                   "install it with its makers' installer, or add its folder to PATH");
  }
  const fs::path program = real_path(*found);
  // The whole folder enters the sandbox, so it must be the client's own.
  if (!glob_matches(own.folder, program.parent_path().relative_path().string())) {
    return failure(fmt::format("{} is not in a folder like {}", program.string(), own.folder),
                   "put the makers' own program first on PATH, or extend this agent with another "
                   "`install.copy.folder`");
  }
  return program.parent_path();
}

Result<> run_install_script(const Machine& machine, const Agent& agent, const Installation& how,
                            const std::string& helpers, const fs::path& folder) {
  Environment environment = TRY(host_environment(machine));
  TRY(add_tools(environment, machine, how.tools, {}));
  environment.spec.mounts.push_back({.source = folder, .target = client_folder, .writable = true});
  environment.variables["PROCTOR_CLIENT_VERSION"] = agent.version.value_or("");
  return run_online(machine, std::move(environment),
                    {.script = helpers + how.run, .folder = client_folder, .timeout = how.timeout});
}

// Runs it as a trial would: read-only, offline, and without the tools that installed it.
Result<std::string> ask_version(const Machine& machine, const Installation& how,
                                const fs::path& folder) {
  Environment environment = TRY(host_environment(machine));
  environment.spec.mounts.push_back({.source = folder, .target = client_folder});
  std::string said;
  std::string complaints;
  const auto into = [](std::string& text) {
    return [&text](std::string_view bytes) {
      if (text.size() < mebibyte) text += bytes;
    };
  };
  const Ending ending = TRY(machine.run(environment.spec, {.arguments = how.version_command,
                                                           .environment = environment.variables,
                                                           .folder = sandbox_home,
                                                           .output = into(said),
                                                           .errors = into(complaints),
                                                           .timeout = how.timeout}));
  static const RE2 pattern(R"((\d+(?:\.\d+)+(?:[-+][\w.+-]*\w)?))");
  std::string version;
  if (ending.status == 0 && RE2::PartialMatch(said, pattern, &version)) return version;
  return failure(fmt::format("`{}` did not give a version: {}", join(how.version_command, " "),
                             abridge(last_lines(said + complaints, 5), 1000)),
                 "mend `install.version`, or what installs the program that it runs");
}

}  // namespace

Result<InstalledClient> install_client(const Machine& machine, const Agent& agent,
                                       const Installation& how) {
  std::string helpers = TRY(read_file(shipped_folder("agents") / "install-helpers.sh"));
  if (how.runtime) helpers += TRY(read_file(shipped_folder("agents") / "runtime-helpers.sh"));
  // A client brings its own runtime, so one that was exported serves any machine like this one.
  Digest digest;
  digest.field(helpers).field(how.run).field(agent.version.value_or(""));
  digest.field(host_architecture());
  digest.field(json_line(how.version_command));
  if (how.runtime) digest.field(how.runtime->suite).field(json_line(how.runtime->packages));
  fs::path original;
  if (how.copy) {
    original = TRY(folder_of(*how.copy));
    digest.field(TRY(digest_folder(original)));
  }

  const auto build = [&](const fs::path& draft) -> Result<> {
    const fs::path folder = draft / "client";
    TRY(how.copy ? copy_folder(original, folder, FileTimes::keep) : make_folders(folder));
    if (how.runtime && can_unpack_debian()) {
      TRY(unpack_debian(machine, *how.runtime, folder / "runtime"));
    }
    TRY(machine.sandbox().adopt(folder));
    if (!how.run.empty()) TRY(run_install_script(machine, agent, how, helpers, folder));
    if (how.version_command.empty()) return {};
    const std::string version = TRY(ask_version(machine, how, folder));
    return write_file(draft / "version", version);
  };
  const fs::path entry =
      TRY(machine.cache().obtain("clients", digest.hex(), machine.cancellation(), build));
  InstalledClient client{.folder = entry / "client"};
  if (!how.version_command.empty()) client.version = TRY(read_file(entry / "version"));
  return client;
}

}  // namespace proctor
