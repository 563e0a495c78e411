#pragma once

#include "base/fd.hpp"

namespace proctor::cli {

// A result, on stdout.
Result<> print(std::string_view text);
// The same for one that is written piece by piece.
Result<> print_pieces(const std::function<Result<>(const Sink&)>& write);
// Progress or an error, on stderr.
void say(std::string_view text);

}  // namespace proctor::cli
