#pragma once

#include <memory>

#include "base/folders.hpp"
#include "base/process.hpp"
#include "terms/limits.hpp"

namespace proctor {

// The same in every sandbox, whoever started it.
constexpr const char* sandbox_home = "/home/agent";
constexpr const char* sandbox_workspace = "/workspace";

struct Mount {
  fs::path source;
  std::string target;
  bool writable = false;
};

// Takes `removed` away from the layers beneath, then lays `folder` over them.
struct Layer {
  fs::path folder;
  Strings removed;
};

// A writable view of the layers, lowest first. What is written to it ends with the sandbox.
struct LayeredMount {
  std::vector<Layer> layers;
  std::string target;
  bool overlay = true;  // false asks for a real copy, on which a folder can be renamed
};

// All that a sandbox can see, beyond /proc, /dev, and an empty home, /tmp and /var/tmp.
struct SandboxSpec {
  // A whole system that was adopted, with its own homes and temporary folders. All of it can be
  // written to, until the sandbox ends.
  fs::path system;
  std::vector<Mount> mounts;  // one may lie within another; of two at one place, the later wins
  std::vector<LayeredMount> layered_mounts;
  std::map<std::string, std::string> links;  // by their paths, which lie in no mount
  Strings masked;                            // folders within the mounts that must look empty
  bool host_network = false;                 // otherwise only its own loopback
  Resources limits;
};

// Who a command is, in a sandbox with a whole system. Whoever it is, every file is its own.
struct Persona {
  uid_t user = 0;
  gid_t group = 0;
  // In turn, each first folder of the sandbox is shown at the second, to this command alone.
  std::vector<std::pair<std::string, std::string>> views;
};

struct Command {
  Strings arguments;
  Variables environment;
  std::string folder = sandbox_workspace;
  int input = -1;  // a descriptor; -1 is empty input
  Sink output;
  Sink errors;
  Duration timeout{};
  // How much of the time so far is not to be counted. It may grow while the command runs.
  std::function<Duration()> time_off;
  // Other processes go on when it ends. At its time limit only its own process group is killed.
  bool leave_running = false;
  Persona persona;
};

struct Ending {
  // 128 plus the signal if one killed it. None if it was stopped, for its time or for a limit.
  std::optional<int> status;
  std::optional<std::string> exceeded;  // "memory", "processes" or "disk"
  double seconds = 0;                   // without the time off
  double cpu_seconds = 0;
  std::int64_t peak_memory = 0;        // bytes, of the largest process
  std::int64_t peak_total_memory = 0;  // of all together, as sampled under a limit; never less

  [[nodiscard]] bool timed_out() const { return !status && !exceeded; }
};

// One live sandbox. Use it and drop it on the thread that started it. Dropping it ends every
// process in it.
class Session {
 public:
  virtual ~Session() = default;

  // A socket that listens on the sandbox's loopback, for a server outside to accept from.
  virtual Result<UniqueFd> listen(int port) = 0;
  // When this returns a value, every process in the sandbox is gone, unless the command leaves them
  // running. Once a limit has been exceeded, nothing more runs. An error means that the sandbox
  // broke, or that the command could not be started at all.
  virtual Result<Ending> run(const Command& command, const Cancellation& cancellation) = 0;
  [[nodiscard]] virtual const Enforcement& enforcement() const = 0;
};

// A way to make sandboxes. Safe to use from several threads.
class Sandbox {
 public:
  virtual ~Sandbox() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual bool has_overlays() const = 0;
  // The host's account for sandboxed processes, where that is not the caller's own.
  [[nodiscard]] virtual std::optional<uid_t> separate_user() const = 0;
  // The id that those processes see as their own.
  [[nodiscard]] virtual uid_t inner_user() const = 0;
  [[nodiscard]] virtual Result<std::unique_ptr<Session>> start(const SandboxSpec& spec) const = 0;

  // Makes a folder of proctor's usable as a mount or a layer.
  [[nodiscard]] Result<> adopt(const fs::path& folder) const {
    const std::optional<uid_t> user = separate_user();
    return user ? change_owner(folder, *user) : Result<>();
  }
};

}  // namespace proctor
