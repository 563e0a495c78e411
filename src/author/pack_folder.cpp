#include "author/pack_folder.hpp"

#include "base/files.hpp"
#include "base/toml.hpp"
#include "task/pack.hpp"
#include "task/task_reader.hpp"

namespace proctor {

Result<> ensure_pack(const fs::path& folder, const std::string& description) {
  const std::string remedy = "give -o a pack's folder, or a new one that you may write to";
  if (is_file(folder) || is_file(folder / "task.toml")) {
    return bad_input({.file = folder},
                     is_file(folder) ? "this is a file" : "this is a task, and not a pack", remedy);
  }
  if (const Result<> made = make_folders(folder); !made)
    return bad_input({}, made.error().cause, remedy);
  if (is_file(folder / "pack.toml")) {
    TRY(read_pack_statement(folder));
    return {};
  }
  return write_file_atomically(folder / "pack.toml",
                               toml_text({{"format", task_format}, {"description", description}}));
}

}  // namespace proctor
