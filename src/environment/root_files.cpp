#include "environment/root_files.hpp"

#include <sys/stat.h>

#include "base/files.hpp"
#include "base/folders.hpp"

namespace proctor {

bool is_real_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(path, ignored));
}

Result<> ensure_real_folder(const fs::path& path) {
  if (is_real_folder(path)) return {};
  TRY(remove_path(path));
  return make_folders(path);
}

Result<> replace_with_file(const fs::path& path, std::string_view text) {
  TRY(remove_path(path));
  TRY(write_file(path, text));
  chmod(path.c_str(), 0644);
  return {};
}

const std::map<std::string, std::string>& stand_in_host_files() {
  static const std::map<std::string, std::string> files{
      {"hosts", "127.0.0.1 localhost sandbox\n::1 localhost\n"},
      {"hostname", "sandbox\n"},
      {"resolv.conf", ""}};
  return files;
}

}  // namespace proctor
