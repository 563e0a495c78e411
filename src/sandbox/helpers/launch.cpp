#include "sandbox/helpers/launch.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <tuple>

#include "sandbox/helpers/persona.hpp"
#include "sandbox/helpers/syscall_filter.hpp"

namespace proctor::init {
namespace {

bool take_on(const Bounds& bounds) {
  if (bounds.refuse_forks) {
    // Room for pid 1, and for enough too many that the excess can still be seen after a shell that
    // was refused has exited.
    const auto most = static_cast<rlim_t>(bounds.processes) + 8;
    const rlimit limit{.rlim_cur = most, .rlim_max = most};
    if (setrlimit(RLIMIT_NPROC, &limit) != 0) return false;
  }
  return CPU_COUNT(&bounds.processors) == 0 ||
         sched_setaffinity(0, sizeof bounds.processors, &bounds.processors) == 0;
}

// When memory runs out, the kernel should kill a command and not pid 1.
void volunteer_to_be_killed() {
  // Only a dumpable process may write to its own files in /proc. The channel must be gone by then.
  close(channel_fd);
  prctl(PR_SET_DUMPABLE, 1);
  const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  if (score >= 0) std::ignore = write(score, "1000", 4);
}

// Returns only on failure.
void become_command(Orders& orders, const Bounds& bounds, bool has_own_system) {
  std::vector<char*> texts;
  for (std::size_t at = 0; at < orders.text.size(); at += std::strlen(&orders.text[at]) + 1) {
    texts.push_back(&orders.text[at]);
  }
  const Request& request = orders.request;
  const auto after_views = texts.begin() + (2 * static_cast<std::ptrdiff_t>(request.view_count));
  const std::vector<char*> views(texts.begin(), after_views);
  texts.erase(texts.begin(), after_views);
  const std::size_t environment = request.argument_count + 2;
  texts.insert(texts.begin() + static_cast<std::ptrdiff_t>(environment) - 1, nullptr);
  texts.push_back(nullptr);

  int number = 0;
  for (const int stream : orders.streams) {
    if (dup2(stream, number++) < 0) return;
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (setsid() < 0 || !take_on(bounds)) return;
  volunteer_to_be_killed();
  if (has_own_system && !(assume_persona(request.user, request.group, views) &&
                          install_syscall_filter(Ownership::pretended))) {
    return;
  }
  if (chdir(texts[0]) != 0) return;
  environ = &texts[environment];
  execvp(texts[1], &texts[1]);
}

}  // namespace

int launch(Orders& orders, const Bounds& bounds, bool has_own_system, pid_t& pid) {
  std::array<int, 2> outcome{};
  if (pipe2(outcome.data(), O_CLOEXEC) != 0) return errno;
  pid = fork();
  int error = pid < 0 ? errno : 0;
  if (pid == 0) {
    become_command(orders, bounds, has_own_system);
    error = errno;
    _exit(write(outcome[1], &error, sizeof error) < 0 ? 126 : 127);
  }
  close(outcome[1]);
  if (read(outcome[0], &error, sizeof error) < 0) error = errno;
  close(outcome[0]);
  return error;
}

}  // namespace proctor::init
