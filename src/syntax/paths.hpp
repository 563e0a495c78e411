#pragma once

#include "base/text.hpp"

// Paths within a codebase, judged by their text alone.
namespace proctor {

// "" for the top.
std::string folder_of(std::string_view path);
std::string_view file_name_of(std::string_view path);
// The file's name up to its first dot.
std::string_view stem_of(std::string_view path);
// With "." and ".." resolved.
std::string joined_path(std::string_view folder, std::string_view path);

}  // namespace proctor
