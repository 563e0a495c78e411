#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <new>

#include "cli/command_line.hpp"

namespace {

std::atomic<const proctor::Cancellation*> on_interrupt = nullptr;

// The first signal stops the work in good order. A second one does not wait for that.
extern "C" void interrupt(int /*signal*/) {
  const proctor::Cancellation* cancellation = on_interrupt.exchange(nullptr);
  if (cancellation == nullptr) _exit(130);
  cancellation->cancel();
}

// Ending at once is as safe as being killed, and unwinding would need memory.
[[noreturn]] void end_for_want_of_memory() {
  std::fputs(
      "proctor: out of memory\n  remedy: allow it more, or give it smaller files or a lower -n; "
      "`resume` goes on with a run\n",
      stderr);
  _exit(3);
}

// Otherwise the first file to be opened would take a closed stream's place, and get its output.
void fill_closed_streams() {
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

}  // namespace

int main(int argc, char** argv) {
  fill_closed_streams();
  std::set_new_handler(end_for_want_of_memory);
  static const proctor::Cancellation cancellation;
  on_interrupt = &cancellation;
  std::signal(SIGINT, interrupt);
  std::signal(SIGTERM, interrupt);
  // nohup asks that this one be ignored.
  if (std::signal(SIGHUP, interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  return proctor::cli::run_command_line(argc, argv, cancellation);
}
