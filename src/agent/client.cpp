#include "agent/client.hpp"

#include <fmt/format.h>

#include "agent/client_install.hpp"
#include "base/files.hpp"
#include "environment/tools.hpp"
#include "task/contents.hpp"

namespace proctor {
namespace {

constexpr const char* files_folder = "/agent";

// A copy, so that the sandbox's table of mounts names no folder of the run, and so that an edit
// does not reach a run that is under way.
Result<fs::path> stage_folder(const Machine& machine, const fs::path& source) {
  const std::string digest = TRY(digest_folder(source, authored_files(source)));
  return machine.cache().obtain(
      "agents", digest, machine.cancellation(), [&](const fs::path& folder) -> Result<> {
        TRY(copy_folder(source, folder, FileTimes::renew, authored_files(source)));
        return machine.sandbox().adopt(folder);
      });
}

Result<Variables> read_secrets(const Agent& agent) {
  Variables secrets;
  for (const std::string& name : agent.secrets) {
    secrets[name] = trim(host_variable(name).value_or(""));
    if (!secrets[name].empty()) continue;
    return bad_input({.file = agent.place.file},
                     fmt::format("the key is missing: {} is not set", name),
                     fmt::format("export {}=<the key>", name));
  }
  return secrets;
}

// A program that this machine lacks is no mistake in the run, whose other agents go on.
Result<ReadyAgent> cannot_run(Error error, std::string_view activity, const Agent& agent) {
  if (error.kind == Error::Kind::interrupted) return Failure(std::move(error));
  error.kind = Error::Kind::system;
  return ReadyAgent{
      .definition = agent,
      .version = agent.version,
      .obstacle = error.while_doing(fmt::format("cannot {} {}", activity, agent.name))};
}

Result<> find_own_programs(const ReadyAgent& agent) {
  for (const std::string& tool : agent.definition.tools) TRY(find_tool(tool, {}));
  if (agent.definition.command.empty()) return {};
  const fs::path program = agent.definition.command[0];
  for (const Mount& mount : agent.mounts) {
    if (!is_within(program, mount.target)) continue;
    std::error_code ignored;
    const fs::path source = mount.source / program.lexically_relative(mount.target);
    if (fs::exists(fs::symlink_status(source, ignored))) continue;
    return failure("there is no program " + program.string(),
                   "mend its `command`, or what puts the program there");
  }
  return {};
}

}  // namespace

Result<> check_agent_can_run(const Agent& agent) {
  // It will not be tested, so it needs no key.
  if (agent.install && agent.install->copy && !find_program(agent.install->copy->name)) return {};
  if (agent.model) TRY(Provider::open(*agent.model));
  TRY(read_secrets(agent));
  return {};
}

Result<ReadyAgent> equip(const Machine& machine, const Agent& agent) {
  ReadyAgent ready{.definition = agent, .version = agent.version};
  if (agent.install) {
    const auto deadline = Clock::now() + agent.install->timeout;
    const Result<InstalledClient> client = install_client(machine, agent, *agent.install);
    if (!client && Clock::now() >= deadline) {
      return Failure(client.error().while_doing("cannot install " + agent.name));
    }
    if (!client) return cannot_run(client.error(), "install", agent);
    ready.client = client->folder.parent_path();
    ready.mounts.push_back({.source = client->folder, .target = client_folder});
    if (client->version) ready.version = client->version;
  }
  for (const auto& [source, target] :
       {std::pair(agent.files, files_folder), std::pair(agent.home, home_files_folder)}) {
    if (source.empty()) continue;
    const fs::path staged = TRY(stage_folder(machine, source));
    ready.mounts.push_back({.source = staged, .target = target});
  }
  if (!agent.workspace.empty()) ready.overlay = TRY(stage_folder(machine, agent.workspace));
  if (const Result<> found = find_own_programs(ready); !found) {
    return cannot_run(found.error(), "start", agent);
  }
  return ready;
}

Result<ReadyAgent> make_ready(const Machine& machine, const Agent& agent) {
  ReadyAgent ready = TRY(equip(machine, agent));
  if (ready.obstacle) return ready;
  if (agent.model) ready.provider = TRY(Provider::open(*agent.model));
  ready.secrets = TRY(read_secrets(agent));
  return ready;
}

}  // namespace proctor
