// Usage: proctor-init [--system OWNER] [SOCKET]
//
// Pid 1 of every sandbox. It runs commands for proctor, reaps and measures them, and ends all that
// they leave behind. It holds no task data. When it exits, the kernel ends the whole sandbox.
// Its orders come on descriptor 3, or from SOCKET where no descriptor can be passed in.
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "sandbox/helpers/launch.hpp"
#include "sandbox/helpers/persona.hpp"
#include "sandbox/helpers/syscall_filter.hpp"
#include "sandbox/helpers/watch.hpp"

namespace proctor::init {
namespace {

Orders next_orders() {
  Orders orders;
  if (!receive_message(channel_fd, orders.request, orders.text, orders.streams)) _exit(0);
  return orders;
}

// Sends the descriptor if `is_ready`, and else errno.
void hand_over(int descriptor, bool is_ready) {
  if (is_ready) {
    send_message(channel_fd, Reply(), {}, {&descriptor, 1});
  } else {
    send_message(channel_fd, Reply{.error = errno});
  }
  if (descriptor >= 0) close(descriptor);
}

void hand_over_listener(std::uint16_t port) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(port),
                            .sin_addr = {.s_addr = htonl(INADDR_LOOPBACK)}};
  hand_over(listener,
            listener >= 0 &&
                bind(listener, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
                listen(listener, SOMAXCONN) == 0);
}

void hand_over_own_socket() {
  std::array ends{-1, -1};
  const bool is_made = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  hand_over(ends[0], is_made);
  if (is_made) close(ends[1]);
}

void join_cgroup(int threads) {
  const Reply reply{.error = write(threads, "0", 1) == 1 ? 0 : errno};
  close(threads);
  send_message(channel_fd, reply);
}

class Supervisor {
 public:
  Supervisor(int child_events, bool has_own_system)
      : child_events_(child_events), has_own_system_(has_own_system) {}

  [[noreturn]] void serve() {
    for (;;) {
      if (!wait_for_event()) continue;
      Orders orders = next_orders();
      const Request& request = orders.request;
      if (request.order == Order::run) run(orders);
      if (request.order == Order::listen) hand_over_listener(request.port);
      if (request.order == Order::identify) hand_over_own_socket();
      if (request.order == Order::join) join_cgroup(orders.streams.at(0));
      if (request.order == Order::confine) {
        bounds_ = request.bounds;
        watch_.emplace(bounds_, orders.text);
        send_message(channel_fd, Reply());
      }
    }
  }

 private:
  void run(Orders& orders) {
    if (reply_.breach == Breach::none) {
      reply_.error = launch(orders, bounds_, has_own_system_, command_);
    }
    for (const int stream : orders.streams) close(stream);
    bool leave_running = orders.request.leave_running;
    while (command_ > 0) {
      if (!wait_for_event()) continue;
      leave_running = next_orders().request.leave_running;
      if (command_ > 0) kill(-command_, SIGKILL);
      while (command_ > 0 && reap(0)) {
      }
    }
    look(true);
    if (!leave_running) end_all();
    if (watch_) reply_.peak_total_memory = watch_->take_peak_memory();
    send_message(channel_fd, reply_);
    reply_ = {.breach = reply_.breach};
  }

  // Reaps and watches meanwhile. Says whether it is the channel that is ready.
  bool wait_for_event() {
    std::array<pollfd, 2> events{
        {{.fd = channel_fd, .events = POLLIN}, {.fd = child_events_, .events = POLLIN}}};
    const bool is_watching = watch_ && reply_.breach == Breach::none;
    poll(events.data(), events.size(), is_watching ? watch_->milliseconds_to_wait() : -1);
    if (signalfd_siginfo ignored{}; read(child_events_, &ignored, sizeof ignored) > 0) {
      while (reap(WNOHANG)) {
      }
    }
    look(false);
    return events[0].revents != 0;
  }

  void look(bool thorough) {
    if (!watch_ || reply_.breach != Breach::none) return;
    reply_.breach = watch_->look(thorough);
    if (reply_.breach != Breach::none) end_all();
  }

  void end_all() {
    do {
      kill(-1, SIGKILL);
    } while (reap(0));
  }

  // Adds what one child used to the reply. Says false if there was none to reap.
  bool reap(int options) {
    int status = 0;
    rusage used{};
    const pid_t pid = wait4(-1, &status, options | __WALL, &used);
    if (pid <= 0) return false;
    for (const timeval& time : {used.ru_utime, used.ru_stime}) {
      reply_.cpu_microseconds += (time.tv_sec * 1'000'000) + time.tv_usec;
    }
    reply_.peak_memory = std::max<std::int64_t>(reply_.peak_memory, used.ru_maxrss * 1024);
    if (pid == command_) {
      reply_.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
      command_ = -1;
    }
    return true;
  }

  int child_events_;
  bool has_own_system_;
  Bounds bounds_;
  std::optional<Watch> watch_;
  pid_t command_ = -1;  // while one runs
  Reply reply_;         // what the next reply to `run` will say
};

bool connect_channel(std::string_view path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(&address.sun_path[0], sizeof address.sun_path - 1);
  const int channel = socket(AF_UNIX, SOCK_SEQPACKET, 0);
  return connect(channel, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
         (channel == channel_fd || (dup2(channel, channel_fd) >= 0 && close(channel) == 0));
}

int start_up(std::span<char*> arguments) {
  // Elsewhere, kill(-1) would end every process of the user.
  if (getpid() != 1) {
    std::fputs("proctor-init runs only as pid 1 of a sandbox\n", stderr);
    return 2;
  }
  const bool has_own_system = arguments.size() > 2 && std::string_view(arguments[1]) == "--system";
  if (has_own_system) {
    if (!take_over_system(static_cast<std::uint32_t>(std::strtoul(arguments[2], nullptr, 10)))) {
      std::perror("proctor-init cannot give up root");
      return 1;
    }
    arguments = arguments.subspan(2);
  }
  if (arguments.size() > 1 && !connect_channel(arguments[1])) {
    std::perror("proctor-init cannot reach proctor");
    return 1;
  }
  sigset_t children;
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  sigprocmask(SIG_BLOCK, &children, nullptr);
  const int child_events = signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK);
  const rlimit no_core_dumps{};
  umask(022);
  // Commands run as the same user. Not being dumpable keeps them from tracing this process, and
  // from opening the channel through /proc. A command with a persona gets its filter later.
  if (child_events < 0 || prctl(PR_SET_DUMPABLE, 0) != 0 ||
      fcntl(channel_fd, F_SETFD, FD_CLOEXEC) != 0 || setrlimit(RLIMIT_CORE, &no_core_dumps) != 0 ||
      !(has_own_system || install_syscall_filter(Ownership::real))) {
    std::perror("proctor-init cannot protect itself");
    return 1;
  }
  Supervisor(child_events, has_own_system).serve();
}

}  // namespace
}  // namespace proctor::init

int main(int argc, char** argv) {
  return proctor::init::start_up({argv, static_cast<std::size_t>(argc)});
}
