#include "sandbox/init_channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <system_error>

#include <fmt/format.h>

namespace proctor {
namespace {

// How long pid 1 may take over an order that needs no waiting.
constexpr auto patience = std::chrono::seconds(30);
constexpr Duration between_looks_at_cgroup(100);

bool is_readable(int fd, Deadline deadline) {
  pollfd event{.fd = fd, .events = POLLIN};
  return TEMP_FAILURE_RETRY(poll(&event, 1, poll_timeout(deadline))) > 0;
}

// Reads what is there without waiting for the end of the stream: a descriptor that was in flight
// on a socket can hold a pipe open after every process is gone.
void drain(UniqueFd& fd, const Sink& sink, Deadline deadline = {}) {
  // A process that is left running could write for ever.
  constexpr int most_reads = 256;
  for (int reads = 0; reads < most_reads && fd && is_readable(fd.get(), deadline); ++reads) {
    read_once(fd, sink);
  }
}

std::string encode(const Command& command) {
  std::string text;
  for (const auto& [from, to] : command.persona.views)
    text += fmt::format("{1}{0}{2}{0}", '\0', from, to);
  text += command.folder + '\0';
  for (const std::string& argument : command.arguments) text += argument + '\0';
  for (const auto& [name, value] : command.environment) {
    text += fmt::format("{}={}{}", name, value, '\0');
  }
  return text;
}

// The time that counts against one command.
class CommandClock {
 public:
  explicit CommandClock(const Command& command) : command_(&command) {}

  [[nodiscard]] Deadline deadline() const { return counted_from() + command_->timeout; }
  [[nodiscard]] double seconds() const { return std::max(0.0, seconds_since(counted_from())); }

 private:
  [[nodiscard]] Clock::time_point counted_from() const {
    return command_->time_off ? started_ + command_->time_off() : started_;
  }

  const Command* command_;
  Clock::time_point started_ = Clock::now();
};

class InitSession final : public Session {
 public:
  InitSession(Launcher launcher, Child program, UniqueFd channel, UniqueFd complaints)
      : launcher_(std::move(launcher)),
        program_(std::move(program)),
        channel_(std::move(channel)),
        complaints_(std::move(complaints)) {}

  // Pid 1 exits when the channel closes. Waiting for that leaves the host no orphan to reap.
  ~InitSession() override {
    channel_.reset();
    launcher_.listener.reset();
    const auto& clean_up = launcher_.clean_up;
    drain(complaints_, {}, Clock::now() + (clean_up ? patience : std::chrono::seconds(5)));
    if (complaints_ && clean_up) clean_up();
  }

  // Takes one connection and no more: any other would come from a command.
  Result<> await_connection() {
    const Deadline deadline = Clock::now() + 4 * patience;
    while (!is_readable(launcher_.listener.get(), Clock::now() + Duration(20))) {
      drain(complaints_, [this](std::string_view piece) { said_ += piece; });
      if (!complaints_) return broken();
      if (Clock::now() >= deadline) return failure("the sandbox does not answer");
    }
    channel_ = UniqueFd(accept4(launcher_.listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
    launcher_.listener.reset();
    said_.clear();
    return {};
  }

  // Also where there is no limit, so that a slow or failed start is never a command's time.
  Result<> confine() {
    const UniqueFd theirs = TRY(ask_for_socket({.order = init::Order::identify}, "find pid 1"));
    if (!launcher_.limits.any()) return {};
    ucred maker{};
    socklen_t size = sizeof maker;
    getsockopt(theirs.get(), SOL_SOCKET, SO_PEERCRED, &maker, &size);
    const SelfMover mover = [this](int file) {
      return init::send_message(channel_.get(), init::Request{.order = init::Order::join}, {},
                                {&file, 1}) &&
             receive("join a cgroup");
    };
    // An engine in another pid namespace has no id here.
    const auto cgroup =
        maker.pid > 0 ? launcher_.cgroup_of(maker.pid, mover) : std::make_shared<Cgroup>();
    confinement_ =
        plan_confinement(launcher_.limits, launcher_.mounts, cgroup, launcher_.process_count);
    const init::Request request{.order = init::Order::confine, .bounds = confinement_.bounds};
    if (!init::send_message(channel_.get(), request, confinement_.watched_folders)) return broken();
    TRY(receive("set the limits"));
    return {};
  }

  [[nodiscard]] const Enforcement& enforcement() const override { return confinement_.enforcement; }

  Result<UniqueFd> listen(int port) override {
    return ask_for_socket({.order = init::Order::listen, .port = static_cast<std::uint16_t>(port)},
                          "listen");
  }

  Result<Ending> run(const Command& command, const Cancellation& cancellation) override {
    if (cancellation.cancelled()) return interrupted();
    const CommandClock clock(command);
    Result<Ending> ending = kernel_breach() ? Ending() : carry_out(command, clock, cancellation);
    // The kernel may have killed pid 1 itself, or left it no room to start the command.
    const std::optional<std::string> breach = kernel_breach();
    if (!breach || cancellation.cancelled()) return ending;
    Ending over = ending.value_or(Ending{.seconds = clock.seconds()});
    over.status.reset();
    over.exceeded = breach;
    return over;
  }

 private:
  struct Outputs {
    UniqueFd output;
    UniqueFd errors;
  };

  [[nodiscard]] std::optional<std::string> kernel_breach() const {
    return confinement_.cgroup ? confinement_.cgroup->breach() : std::nullopt;
  }

  Result<UniqueFd> ask_for_socket(const init::Request& request, const std::string& action) {
    if (!init::send_message(channel_.get(), request)) return broken();
    UniqueFd socket;
    TRY(receive(action, &socket));
    return socket;
  }

  Result<Ending> carry_out(const Command& command, const CommandClock& clock,
                           const Cancellation& cancellation) {
    Outputs outputs = TRY(send(command));
    const bool ended = TRY(relay(command, outputs, clock, cancellation));
    Ending ending{.seconds = clock.seconds()};
    if (!ended) {
      const init::Request stop{.order = init::Order::stop,
                               .leave_running = command.leave_running && !kernel_breach()};
      init::send_message(channel_.get(), stop);
    }
    const init::Reply reply = TRY(receive("start " + command.arguments.at(0)));
    drain(outputs.output, command.output);
    drain(outputs.errors, command.errors);
    if (!ended && cancellation.cancelled()) return interrupted();

    constexpr std::array breach_names{"", "memory", "processes", "disk"};
    if (reply.breach != init::Breach::none) {
      ending.exceeded = breach_names.at(std::to_underlying(reply.breach));
    } else if (const auto most = confinement_.bounds.memory; most > 0 && reply.peak_memory > most) {
      // It rose and fell between two looks.
      ending.exceeded = "memory";
    } else if (ended) {
      ending.status = reply.status;
    }
    ending.cpu_seconds = static_cast<double>(reply.cpu_microseconds) / 1e6;
    ending.peak_memory = reply.peak_memory;
    ending.peak_total_memory = std::max(reply.peak_memory, reply.peak_total_memory);
    return ending;
  }

  Result<Outputs> send(const Command& command) {
    const std::string text = encode(command);
    if (text.size() > init::largest_message) return failure("the command is over 200 KiB long");
    const UniqueFd nothing = TRY(open_file("/dev/null", O_RDONLY));
    Pipe output = TRY(make_pipe());
    Pipe errors = TRY(make_pipe());
    // Lets the sandbox open /dev/stdout and /dev/stderr where it runs as another user.
    fchmod(output.write_end.get(), 0666);
    fchmod(errors.write_end.get(), 0666);
    const std::array streams{command.input < 0 ? nothing.get() : command.input,
                             output.write_end.get(), errors.write_end.get()};
    const init::Request request{
        .order = init::Order::run,
        .argument_count = static_cast<std::uint32_t>(command.arguments.size()),
        .view_count = static_cast<std::uint32_t>(command.persona.views.size()),
        .user = command.persona.user,
        .group = command.persona.group,
        .leave_running = command.leave_running};
    if (!init::send_message(channel_.get(), request, text, streams)) return broken();
    return Outputs{.output = std::move(output.read_end), .errors = std::move(errors.read_end)};
  }

  // Passes output on. Says whether pid 1 spoke before the deadline, a breach or a cancellation.
  Result<bool> relay(const Command& command, Outputs& outputs, const CommandClock& clock,
                     const Cancellation& cancellation) {
    const bool has_cgroup = confinement_.cgroup && !confinement_.cgroup->folders.empty();
    for (Deadline next_look = has_cgroup ? Clock::now() : Deadline::max();;) {
      if (Clock::now() >= next_look) {
        if (kernel_breach()) return false;
        next_look = Clock::now() + between_looks_at_cgroup;
      }
      const Deadline deadline = std::min(clock.deadline(), next_look);
      std::array<pollfd, 4> events{{{.fd = channel_.get(), .events = POLLIN},
                                    {.fd = cancellation.fd(), .events = POLLIN},
                                    {.fd = outputs.output.get(), .events = POLLIN},
                                    {.fd = outputs.errors.get(), .events = POLLIN}}};
      if (TEMP_FAILURE_RETRY(poll(events.data(), events.size(), poll_timeout(deadline))) < 0) {
        return errno_failure("wait for the sandbox");
      }
      if (events[0].revents != 0) return true;
      if (events[1].revents != 0 || Clock::now() >= clock.deadline()) return false;
      if (events[2].revents != 0) read_once(outputs.output, command.output);
      if (events[3].revents != 0) read_once(outputs.errors, command.errors);
    }
  }

  Result<init::Reply> receive(const std::string& action, UniqueFd* descriptor = nullptr) {
    if (!is_readable(channel_.get(), Clock::now() + patience)) {
      return failure("the sandbox does not answer");
    }
    init::Reply reply;
    std::vector<char> text;
    std::vector<int> descriptors;
    if (!init::receive_message(channel_.get(), reply, text, descriptors)) return broken();
    if (descriptor != nullptr && !descriptors.empty()) *descriptor = UniqueFd(descriptors[0]);
    if (reply.error == 0) return reply;
    return failure(fmt::format("cannot {} in the sandbox: {}", action,
                               std::generic_category().message(reply.error)));
  }

  Failure broken() {
    drain(
        complaints_, [this](std::string_view piece) { said_ += piece; },
        Clock::now() + std::chrono::seconds(1));
    return failure(said_.empty() ? "the sandbox was killed from outside"
                                 : "the sandbox did not start: " + last_lines(said_, 3));
  }

  // These two outlive the program, and so every process of the sandbox.
  Launcher launcher_;
  Confinement confinement_;
  Child program_;
  UniqueFd channel_;
  UniqueFd complaints_;
  std::string said_;
};

}  // namespace

Result<std::unique_ptr<Session>> launch_session(Launcher launcher) {
  const bool connects = static_cast<bool>(launcher.listener);
  std::array ends{-1, -1};
  if (!connects && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return errno_failure("make a channel to the sandbox");
  }
  UniqueFd ours(ends[0]);
  UniqueFd theirs(ends[1]);
  Pipe complaints = TRY(make_pipe());
  std::vector descriptors{-1, -1, complaints.write_end.get()};
  if (theirs) descriptors.push_back(theirs.get());
  for (const UniqueFd& file : launcher.files) descriptors.push_back(file.get());
  Child program = TRY(Child::start(launcher.invocation, descriptors));
  launcher.files.clear();
  theirs.reset();
  complaints.write_end.reset();

  auto session = std::make_unique<InitSession>(std::move(launcher), std::move(program),
                                               std::move(ours), std::move(complaints.read_end));
  if (connects) TRY(session->await_connection());
  TRY(session->confine());
  return session;
}

}  // namespace proctor
