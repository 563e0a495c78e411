#pragma once

#include "base/result.hpp"
#include "base/text.hpp"

// This copy of proctor: its version, and what is installed beside the program.
namespace proctor {

std::string_view proctor_version();

// A folder of share/, such as "agents", "packs" or "runners".
fs::path shipped_folder(std::string_view kind);
// The names of the TOML files and packs in that folder, sorted.
Strings shipped_names(std::string_view kind);
fs::path helper_program(std::string_view name);

}  // namespace proctor
