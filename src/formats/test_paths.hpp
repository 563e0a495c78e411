#pragma once

#include "base/text.hpp"

// Which files of an imported task are tests, when only its patches can say.
namespace proctor {

// Every path that a git patch names, old and new, each once.
Strings paths_in_patch(std::string_view patch);

// `[patch] test_paths` for these files and globs, without any that covers a file of the reference
// solution: grading would lay that file over every submission. Never empty.
Strings test_paths_for(const Strings& files, Strings globs, std::string_view reference_patch);

}  // namespace proctor
