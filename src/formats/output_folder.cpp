#include "formats/output_folder.hpp"

#include "base/files.hpp"

namespace proctor {

Result<OutputFolder> OutputFolder::begin(const fs::path& output) {
  const fs::path parent = real_path(output).parent_path();
  TRY(make_folders(parent));
  return OutputFolder(output, TRY(TempFolder::create(parent)));
}

Result<> OutputFolder::finish() {
  if (TRY(draft_.move_to(real_path(path_)))) return {};
  return bad_input({.file = path_}, "this folder is no longer empty", "choose another with -o");
}

}  // namespace proctor
