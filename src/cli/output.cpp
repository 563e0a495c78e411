#include "cli/output.hpp"

#include <unistd.h>

#include "base/fd.hpp"

namespace proctor::cli {

Result<> print(std::string_view text) {
  const Result<> written = write_all(STDOUT_FILENO, text, "the result");
  // A reader such as `head` may leave early.
  return !written && errno == EPIPE ? Result<>() : written;
}

Result<> print_pieces(const std::function<Result<>(const Sink&)>& write) {
  constexpr std::size_t batch = 65536;
  std::string held;
  Result<> printed;
  TRY(write([&](std::string_view piece) {
    if (printed) held += piece;
    if (held.size() >= batch) printed = print(std::exchange(held, {}));
  }));
  return printed ? print(held) : printed;
}

void say(std::string_view text) { std::ignore = write_all(STDERR_FILENO, text); }

}  // namespace proctor::cli
