#include "task/pack.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/folders.hpp"
#include "base/glob.hpp"
#include "base/installation.hpp"
#include "task/harbor_task.hpp"
#include "task/scorecard_reader.hpp"
#include "task/task_reader.hpp"
#include "terms/run_marker.hpp"

namespace proctor {
namespace {

struct Pack {
  fs::path folder;
  PackStatement statement;
  TomlDocument document;
};

Result<Pack> read_pack(const fs::path& folder) {
  Pack pack{.folder = folder};
  pack.document = TRY(read_toml_file(folder / "pack.toml"));
  const Settings settings(pack.document);
  settings.expect_format(task_format);
  settings.allow_only({"format", "name", "version", "description", "cutoff", "limits", "canary",
                       "defaults", "scorecard"});
  pack.statement = {.name = settings.text("name", folder.filename()),
                    .version = settings.text("version"),
                    .description = settings.text("description"),
                    .cutoff = settings.text("cutoff"),
                    .limits = settings.text("limits"),
                    .canary = settings.text("canary")};
  Strings shared_keys = task_keys();
  std::erase(shared_keys, "id");
  settings.table("defaults").allow_only(shared_keys);
  TRY(settings.verdict());
  TRY(read_pack_scorecards(settings));
  return pack;
}

Result<Pack> nearest_pack(fs::path folder) {
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    if (is_file(folder / "pack.toml")) return read_pack(folder);
  }
  return Pack();
}

Result<fs::path> locate(const std::string& name) {
  const fs::path given = name;
  if (is_folder(given)) return real_path(given);
  if (is_file(given) && (given.filename() == "task.toml" || given.filename() == "pack.toml")) {
    return real_path(given).parent_path();
  }
  fs::path shipped = shipped_folder("packs") / given;
  if (is_plain_relative(name) && is_folder(shipped)) return shipped;
  return bad_input({}, fmt::format("there is no task folder or shipped pack called \"{}\"", name),
                   "give a folder that holds task.toml, a folder of such tasks, or one of: " +
                       join(shipped_names("packs"), ", "));
}

bool is_variant(const fs::path& folder) {
  const fs::path above = folder.parent_path();
  return above.filename() == "variants" && is_file(above.parent_path() / "task.toml");
}

Result<std::vector<fs::path>> find_task_folders(const fs::path& root) {
  if (is_file(root / "task.toml") || is_variant(root)) return std::vector{root};
  std::vector<fs::path> found;
  TRY(walk_folder(root, [&](const Entry& entry) -> Result<bool> {
    const fs::path path = root / entry.path;
    if (entry.type == Entry::Type::file || entry.name().starts_with('.')) return false;
    if (!is_file(path / "task.toml")) {
      return entry.name() != "node_modules" && !is_run_directory(path);
    }
    found.push_back(real_path(path));
    return false;
  }));
  return found;
}

Result<Task> read_with_variants(const TaskFiles& files, const TomlDocument& document,
                                const Pack& pack, Completeness completeness) {
  Task task = TRY(read_task(files, Settings(document)));
  if (completeness == Completeness::whole) TRY(expect_reference(task));
  task.pack_folder = pack.folder;
  task.pack = pack.statement.name;
  task.pack_version = pack.statement.version;
  const fs::path variants = files.folder / "variants";
  if (!files.variant.empty() || !is_folder(variants)) return task;
  for (const Entry& entry : TRY(list_folder(variants))) {
    if (entry.type != Entry::Type::folder || entry.path.starts_with('.')) continue;
    const TaskFiles own{.folder = files.folder, .variant = variants / entry.path};
    task.variants.push_back(TRY(read_with_variants(own, document, pack, completeness)));
  }
  std::ranges::sort(task.variants, {}, &Task::id);
  return task;
}

}  // namespace

Result<Task> load_task(const fs::path& folder, Completeness completeness) {
  TaskFiles files{.folder = folder};
  if (is_variant(folder)) files = {.folder = folder.parent_path().parent_path(), .variant = folder};
  const Pack pack = TRY(nearest_pack(files.folder));
  TomlDocument document = TRY(read_toml_file(files.folder / "task.toml"));
  if (is_harbor_task(files.folder, document)) return read_harbor_task(files.folder, document);
  fill_defaults(document, pack.document, "defaults");
  return read_with_variants(files, document, pack, completeness);
}

Result<Task> load_task_as(const fs::path& folder, const TomlDocument& document) {
  if (is_harbor_task(folder, document)) return read_harbor_task(folder, document);
  return read_with_variants({.folder = folder}, document, Pack(), Completeness::whole);
}

std::vector<Task> variants_of(const Task& task) {
  std::vector<Task> variants = task.variants;
  for (Task& variant : variants) {
    variant.environment = task.environment;
    variant.source.commit = task.source.commit;
  }
  return variants;
}

std::vector<Task> with_variants(const std::vector<Task>& tasks) {
  std::vector<Task> all;
  for (const Task& task : tasks) {
    all.push_back(task);
    std::ranges::move(variants_of(task), std::back_inserter(all));
  }
  return all;
}

Result<PackStatement> read_pack_statement(const fs::path& folder) {
  return TRY(read_pack(folder)).statement;
}

Result<std::vector<fs::path>> task_folders_of(const std::string& name) {
  const fs::path root = TRY(locate(name));
  std::vector<fs::path> folders = TRY(find_task_folders(root));
  if (folders.empty()) {
    return bad_input({.file = root}, "there is no task.toml in this folder or beneath it",
                     "give a task folder or a pack; docs/tasks.md shows how to write one");
  }
  return folders;
}

Result<std::vector<Task>> load_tasks(const std::string& name, Completeness completeness) {
  const std::vector<fs::path> folders = TRY(task_folders_of(name));
  std::vector<Task> tasks;
  tasks.reserve(folders.size());
  for (const fs::path& folder : folders) tasks.push_back(TRY(load_task(folder, completeness)));
  std::ranges::sort(tasks, {}, &Task::id);
  return tasks;
}

Result<Task> load_one_task(const std::string& name, Completeness completeness) {
  std::vector<Task> tasks = TRY(load_tasks(name, completeness));
  if (tasks.size() == 1) return std::move(tasks[0]);
  return bad_input({}, fmt::format("\"{}\" holds {} tasks", name, tasks.size()),
                   "give one task's folder, such as " + tasks[0].folder.string());
}

Result<std::vector<Task>> select_tasks(const Strings& names, const Strings& globs) {
  std::vector<Task> tasks;
  std::map<std::string, fs::path> folders;
  Strings ids;
  for (const std::string& name : names) {
    std::vector<Task> loaded = TRY(load_tasks(name));
    for (Task& task : loaded) {
      const auto [first, is_new] = folders.emplace(task.id, task.folder);
      if (!is_new && first->second == task.folder) continue;
      if (!is_new) {
        return bad_input(
            {.file = task.folder / "task.toml"},
            fmt::format("the id \"{}\" is also that of {}", task.id, first->second.string()),
            "give one of them another `id`");
      }
      ids.push_back(task.id);
      if (globs.empty() || any_glob_matches(globs, task.id)) tasks.push_back(std::move(task));
    }
  }
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(ids, [&](const auto& id) { return glob_matches(glob, id); })) {
      return bad_input({}, fmt::format("no task's id matches \"{}\"", glob), suggest(glob, ids));
    }
  }
  return tasks;
}

}  // namespace proctor
