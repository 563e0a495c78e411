#include "run/admission.hpp"

#include <fmt/format.h>

#include "http/host_filter.hpp"
#include "task/harbor_task.hpp"

namespace proctor {
namespace {

// The addresses of the scripts that `text` downloads and hands to a shell.
std::vector<http::Url> installers_in(const std::string& text) {
  std::vector<http::Url> found;
  const std::string joined = replace_all(text, "\\\n", " ");
  for (const std::string_view line : split(joined, '\n')) {
    const auto commands = split(trim(line), '|');
    const std::string_view fetch = commands[0];
    const std::size_t start = std::min(fetch.find("https://"), fetch.find("http://"));
    if (commands.size() != 2 || start == std::string_view::npos ||
        !(fetch.starts_with("curl ") || fetch.starts_with("wget "))) {
      continue;
    }
    const auto words = split(commands[1], ' ');
    if (std::ranges::count(words, "sh") + std::ranges::count(words, "bash") == 0) continue;
    const std::string_view address =
        fetch.substr(start, fetch.find_first_of(" \"'$?", start) - start);
    if (const Result<http::Url> url = http::Url::parse(std::string(address))) found.push_back(*url);
  }
  return found;
}

// Such a verifier writes a zero when its download fails, whatever the agent did.
class InstallerHosts {
 public:
  explicit InstallerHosts(const Cancellation& cancellation) : cancellation_(&cancellation) {}

  Result<> expect_in_reach(const HarborConfig& config) {
    for (const HarborStep& step : config.steps) {
      const bool has_own = is_file(step.folder / "tests/test.sh");
      const fs::path script = (has_own ? step.folder : config.folder) / "tests/test.sh";
      for (const http::Url& url : installers_in(read_text_file(script).value_or(""))) {
        if (http::is_loopback(url.host)) continue;
        const std::optional<std::string> obstacle = obstacle_to(url, step.verifier.network);
        if (!obstacle) continue;
        return bad_input(
            {.file = script},
            fmt::format("its verifier needs the outside host {}, {}", url.host, *obstacle),
            "run it where that host can be reached, or install the tests' tools in the image");
      }
    }
    return {};
  }

 private:
  std::optional<std::string> obstacle_to(const http::Url& url, const NetworkPolicy& network) {
    const auto covers = [&](const HostRule& rule) { return rule.covers(url.host, url.port); };
    if (!network.open && std::ranges::none_of(network.hosts, covers))
      return "which the task does not allow it";
    const auto [known, is_new] = tried_.try_emplace(url.host_and_port());
    if (is_new) known->second = http::try_to_reach(url, *cancellation_);
    if (known->second) return std::nullopt;
    return "which cannot be reached: " + known->second.error().cause;
  }

  const Cancellation* cancellation_;
  std::map<std::string, Result<>> tried_;
};

}  // namespace

Result<std::vector<RefusedTask>> admit_tasks(std::vector<Task>& tasks, const Strings& allowed,
                                             const Cancellation& cancellation) {
  InstallerHosts hosts(cancellation);
  const auto examine = [&](Task& task) -> Result<> {
    if (!task.harbor) return {};
    allow_host_variables(task, allowed);
    TRY(expect_supported(task));
    TRY(expect_host_variables(task));
    return hosts.expect_in_reach(*task.harbor);
  };
  std::vector<Task> admitted;
  std::vector<RefusedTask> refused;
  for (Task& task : tasks) {
    const Result<> fit = examine(task);
    if (cancellation.cancelled()) return interrupted();
    if (fit) {
      admitted.push_back(std::move(task));
    } else if (tasks.size() == 1) {
      return Failure(fit.error().while_doing(task.id + " is refused"));
    } else {
      refused.push_back({.task = task.id,
                         .reason = fmt::format("{}; {}", fit.error().cause, fit.error().remedy)});
    }
  }
  tasks = std::move(admitted);
  if (!tasks.empty()) return refused;
  std::string cause = "every task is refused";
  for (const RefusedTask& task : refused)
    cause += fmt::format("\n  {}: {}", task.task, task.reason);
  return bad_input({}, cause, "docs/from-harbor.md lists what proctor can run");
}

}  // namespace proctor
