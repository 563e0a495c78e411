#pragma once

#include <cstdint>

namespace proctor::init {

// Where it is pretended, a change of a file's owner or of the user succeeds and does nothing. With
// one account there is nobody to change to, and installers give up if they are refused.
enum class Ownership : std::uint8_t { real, pretended };

// Closes what namespaces leave open, for this process and all that it starts.
bool install_syscall_filter(Ownership ownership);

}  // namespace proctor::init
