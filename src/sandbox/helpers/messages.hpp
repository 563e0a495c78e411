#pragma once

#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

// What proctor and a sandbox's pid 1 say to each other, over a packet socket.
namespace proctor::init {

constexpr int channel_fd = 3;
constexpr std::size_t largest_message = std::size_t{200} * 1024;

enum class Order : std::uint8_t { run, stop, listen, identify, join, confine };
enum class Breach : std::uint8_t { none, memory, processes, disk };

// The limits that pid 1 is to enforce. Zero is no limit.
struct Bounds {
  std::int64_t memory = 0;
  std::int64_t processes = 0;
  std::int64_t disk = 0;
  bool refuse_forks = false;
  cpu_set_t processors{};
};

// For `run`, NUL-ended texts follow (the views, the folder, the arguments, then the environment),
// and the three standard streams come along as descriptors. `stop` has no reply of its own. For
// `confine`, NUL-ended folders follow: one whose whole file system counts as used, then those to
// add up. For `join`, a cgroup's list of threads comes along as a descriptor.
struct Request {
  Order order = Order::stop;
  std::uint16_t port = 0;
  std::uint32_t argument_count = 0;
  std::uint32_t view_count = 0;  // of pairs
  std::uint32_t user = 0;
  std::uint32_t group = 0;
  bool leave_running = false;
  Bounds bounds;
};

// For `listen`, the socket comes along as a descriptor. For `identify` it is one that pid 1 made,
// from which the kernel tells its id on the host.
struct Reply {
  int error = 0;  // errno, if the order could not be carried out
  int status = 0;
  std::int64_t cpu_microseconds = 0;
  std::int64_t peak_memory = 0;
  std::int64_t peak_total_memory = 0;
  Breach breach = Breach::none;
};

constexpr std::size_t most_descriptors = 3;
using ControlBuffer = std::array<char, CMSG_SPACE(most_descriptors * sizeof(int))>;

template <typename Header>
bool send_message(int channel, Header header, std::string_view text = {},
                  std::span<const int> descriptors = {}) {
  std::array<iovec, 2> parts{
      {{.iov_base = &header, .iov_len = sizeof header},
       {.iov_base = const_cast<char*>(text.data()), .iov_len = text.size()}}};
  msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
  alignas(cmsghdr) ControlBuffer buffer{};
  if (!descriptors.empty()) {
    message.msg_control = buffer.data();
    message.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
    cmsghdr* control = CMSG_FIRSTHDR(&message);
    control->cmsg_len = CMSG_LEN(descriptors.size_bytes());
    control->cmsg_level = SOL_SOCKET;
    control->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(control), descriptors.data(), descriptors.size_bytes());
  }
  return TEMP_FAILURE_RETRY(sendmsg(channel, &message, MSG_NOSIGNAL)) > 0;
}

// Shrinks `text` to what arrived. Says false once the other side is gone.
template <typename Header>
bool receive_message(int channel, Header& header, std::vector<char>& text,
                     std::vector<int>& descriptors) {
  std::array<iovec, 2> parts{{{.iov_base = &header, .iov_len = sizeof header},
                              {.iov_base = text.data(), .iov_len = text.size()}}};
  alignas(cmsghdr) ControlBuffer buffer{};
  msghdr message{.msg_iov = parts.data(),
                 .msg_iovlen = parts.size(),
                 .msg_control = buffer.data(),
                 .msg_controllen = buffer.size()};
  const ssize_t size = TEMP_FAILURE_RETRY(recvmsg(channel, &message, MSG_CMSG_CLOEXEC));
  if (std::cmp_less(size, sizeof header)) return false;
  text.resize(static_cast<std::size_t>(size) - sizeof header);
  if (const cmsghdr* control = CMSG_FIRSTHDR(&message)) {
    descriptors.resize((control->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    std::memcpy(descriptors.data(), CMSG_DATA(control), descriptors.size() * sizeof(int));
  }
  return true;
}

}  // namespace proctor::init
