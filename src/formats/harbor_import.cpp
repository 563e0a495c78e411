#include "formats/harbor_import.hpp"

#include "formats/atlas_import.hpp"
#include "task/harbor_task.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

Result<Task> load_harbor_task(const fs::path& folder) {
  const TomlDocument document = TRY(read_toml_file(folder / "task.toml"));
  if (is_harbor_task(folder, document)) return read_harbor_task(folder, document);
  return bad_input({.file = folder}, "this is not a Harbor task",
                   "a task of proctor's own needs no import");
}

}  // namespace

Result<ImportAccount> import_harbor(const fs::path& path, const fs::path& output,
                                    const MachineSource& machine) {
  if (!is_folder(path) && !is_file(path)) {
    return bad_input({.file = path}, "there is no such folder",
                     "give a Harbor task's folder, or a dataset's");
  }
  const std::vector<fs::path> folders = TRY(task_folders_of(path));
  ImportedPack pack = TRY(ImportedPack::begin(output));
  const fs::path root = real_path(path);
  Json settings{{"name", (is_folder(root) ? root : root.parent_path()).filename().string()}};
  for (const fs::path& source : folders) {
    if (const std::string canary = atlas_canary(source); !canary.empty())
      settings["canary"] = canary;
    const Result<Task> task = load_harbor_task(source);
    TRY(pack.add(task ? task->id : source.filename().string(),
                 [&](const fs::path& folder) -> Result<Conversion> {
                   TRY(expect_supported(TRY(task)));
                   if (is_atlas_task(source)) return convert_atlas_task(*task, folder);
                   return convert_harbor_task(*task, folder, machine);
                 }));
  }
  return pack.finish(std::move(settings));
}

}  // namespace proctor
