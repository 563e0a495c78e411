#pragma once

#include <cstdint>
#include <span>

// In a sandbox with a system of its own, one account of the host owns every file. Each command sees
// that account as the user that it asks to be.
namespace proctor::init {

// For pid 1. Takes the root folder for `owner`, and becomes that account if it was started as root.
bool take_over_system(std::uint32_t owner);

// For a command. `views` are pairs of folders: the first is shown at the second, to this command
// and its children alone. Nothing that the command does can undo that.
bool assume_persona(std::uint32_t user, std::uint32_t group, std::span<char* const> views);

}  // namespace proctor::init
