#include "author/templates.hpp"

#include <fmt/format.h>

#include "author/pack_folder.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "task/contents.hpp"

namespace proctor {

Result<std::vector<fs::path>> write_templates(const fs::path& folder, const std::string& kind) {
  const fs::path shipped = shipped_folder("templates");
  Strings kinds;
  for (const Entry& entry : TRY(list_folder(shipped))) kinds.push_back(entry.path);
  if (!kind.empty() && std::ranges::count(kinds, kind) == 0) {
    return bad_input({}, fmt::format("there is no kind of task called \"{}\"", kind),
                     suggest(kind, kinds));
  }
  if (is_file(folder) || !list_folder(folder).value_or(std::vector<Entry>()).empty()) {
    return bad_input({.file = folder}, "there is something here already",
                     is_file(folder / "task.toml")
                         ? "give a new folder, or --mutants FILE to add mutants to this task"
                         : "give a new folder");
  }
  if (kind.empty()) TRY(ensure_pack(folder, "One small task of each kind"));
  std::vector<fs::path> written;
  for (const std::string& name : kind.empty() ? kinds : Strings{kind}) {
    written.push_back(kind.empty() ? folder / name : folder);
    TRY(copy_folder(shipped / name, written.back(), FileTimes::renew,
                    authored_files(shipped / name)));
  }
  return written;
}

}  // namespace proctor
