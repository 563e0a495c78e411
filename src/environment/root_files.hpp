#pragma once

#include <map>

#include "base/result.hpp"

// Edits to an unpacked root file system, whose links may lead into the host. These follow no
// link at the end of a path; the caller must first make sure of the folders above.
namespace proctor {

// A folder, and no link to one.
bool is_real_folder(const fs::path& path);
// Puts a folder in the place of anything else, so that no link is followed beneath it.
Result<> ensure_real_folder(const fs::path& path);
// Puts a file that all may read in the place of whatever is there.
Result<> replace_with_file(const fs::path& path, std::string_view text);

// What a sandbox has for the files of /etc that name hosts, by their names there.
const std::map<std::string, std::string>& stand_in_host_files();

}  // namespace proctor
