#include "task/contents.hpp"

#include <array>
#include <set>

#include "base/digest.hpp"
#include "base/toml.hpp"
#include "task/harbor_task.hpp"
#include "task/pack.hpp"
#include "task/scorecard_reader.hpp"
#include "task/task_reader.hpp"
#include "terms/run_marker.hpp"

namespace proctor {
namespace {

constexpr std::array graded_folders{"hidden", "sealed",  "solutions",
                                    "wrong",  "mutants", "rewrites"};

Result<> copy_one_file(const fs::path& from, const fs::path& to) {
  const std::string bytes = TRY(read_file(from));
  return write_file(to, bytes);
}

Result<> copy_authored(const fs::path& from, const fs::path& to) {
  return copy_folder(from, to, FileTimes::renew, authored_files(from));
}

// Holds what the task's own took from its folder's name, or from files outside `graded_folders`.
Json portable_settings(const Task& task) {
  Json settings = task.settings;
  settings["id"] = task.id;
  if (const std::optional<SystemRecipe>& recipe = task.environment.recipe) {
    Json& environment = settings["environment"];
    for (const char* kind : recipe_kinds) {
      if (kind != recipe->kind) environment.erase(kind);
    }
    if (!recipe->dockerfile.empty()) {
      environment["dockerfile"] = "environment" / recipe->dockerfile.filename();
    }
  }
  for (std::size_t i = 0; i < task.checks.size(); ++i) {
    const auto* rules = std::get_if<AnswerRules>(&task.checks[i].how);
    if (rules == nullptr) continue;
    Json& check = settings["check"][i];
    if (!rules->json_schema.is_null()) check["json_schema"] = json_line(rules->json_schema);
    if (!rules->fits.is_null()) check["fits"] = json_line(rules->fits);
  }
  return settings;
}

Result<> copy_recipe(const SystemRecipe& recipe, const fs::path& folder) {
  if (!recipe.versions.empty()) {
    return write_debian_lock(folder / "debian.lock", recipe.suite, recipe.versions);
  }
  if (recipe.dockerfile.empty()) return {};
  return copy_folder(recipe.dockerfile.parent_path(), folder / "environment", FileTimes::renew,
                     recipe.context_filter());
}

// Named by its contents, so that packs that were written apart can be merged.
Result<std::string> copy_source(const fs::path& source, const fs::path& pack) {
  std::string copy = "sources/" + TRY(digest_folder(source, authored_files(source))).substr(0, 16);
  if (!is_folder(pack / copy)) TRY(copy_authored(source, pack / copy));
  return copy;
}

Result<> copy_parts(const Task& task, const fs::path& folder) {
  TRY(make_folders(folder));
  if (!task.source.patch.empty()) TRY(copy_one_file(task.source.patch, folder / "plant.patch"));
  for (const char* part : graded_folders) {
    if (is_folder(task.part(part))) TRY(copy_authored(task.part(part), folder / part));
  }
  if (is_file(task.lock_file())) TRY(copy_one_file(task.lock_file(), folder / "task.lock"));
  return write_file(folder / "prompt.md", task.prompt + "\n");
}

Result<> copy_task(const Task& task, const fs::path& folder, Json source) {
  TRY(copy_parts(task, folder));
  for (const Task& variant : task.variants) {
    TRY(copy_parts(variant, folder / "variants" / variant.variant_name()));
  }
  if (task.environment.recipe) TRY(copy_recipe(*task.environment.recipe, folder));
  if (!task.source.patch.empty()) source["patch"] = "plant.patch";
  Json settings = portable_settings(task);
  settings["source"] = std::move(source);
  return write_file(folder / "task.toml", toml_text(settings));
}

Result<Json> pack_settings_for(const std::vector<Task>& tasks) {
  std::set<fs::path> packs;
  for (const Task& task : tasks) packs.insert(task.pack_folder);
  Json settings{{"format", task_format}};
  const std::vector<Scorecard> cards = TRY(scorecards_of_packs({packs.begin(), packs.end()}));
  for (const Scorecard& card : cards) settings["scorecard"][card.name] = scorecard_settings(card);
  return settings;
}

}  // namespace

EntryFilter authored_files(const fs::path& root) {
  return [root](const Entry& entry) {
    static const Strings unwanted{".git",        ".hg",         ".svn",      "__pycache__",
                                  ".mypy_cache", ".ruff_cache", ".DS_Store", ".pytest_cache"};
    if (std::ranges::count(unwanted, entry.name()) > 0) return false;
    return entry.type != Entry::Type::folder || !is_run_directory(root / entry.path);
  };
}

std::vector<fs::path> submissions_in(const fs::path& folder) {
  std::set<fs::path> stems;
  for (const Entry& entry : list_folder(folder).value_or(std::vector<Entry>())) {
    if (entry.path.ends_with(".patch") || entry.path.ends_with(".answer")) {
      stems.insert(folder / fs::path(entry.path).stem());
    }
  }
  return {stems.begin(), stems.end()};
}

Result<TaskDigests> digest_task(const Task& task) {
  if (task.harbor) return digest_harbor_task(task);
  Digest source;
  if (!task.source.image.empty()) {
    source.field("image").field(task.source.image);
  } else if (task.source.folder.empty()) {
    source.field("commit").field(task.source.commit);
  } else {
    source.field(TRY(digest_folder(task.source.folder, authored_files(task.source.folder))));
  }
  if (!task.source.patch.empty()) source.field(TRY(sha256_file(task.source.patch)));
  TaskDigests digests{.source = source.hex()};

  Json settings = portable_settings(task);
  settings["source"] = digests.source;
  Digest whole;
  whole.field(json_line(settings)).field(task.prompt);
  if (const auto& recipe = task.environment.recipe; recipe && !recipe->dockerfile.empty()) {
    whole.field(TRY(recipe->digest_context()));
  }
  for (const char* part : graded_folders) {
    const fs::path folder = task.part(part);
    if (!is_folder(folder)) continue;
    const std::string digest = TRY(digest_folder(folder, authored_files(folder)));
    // git keeps no empty folder.
    if (digest != Digest().hex()) whole.field(part).field(digest);
  }
  for (const Task& variant : variants_of(task)) whole.field(TRY(digest_task(variant)).whole);
  digests.whole = whole.hex();
  return digests;
}

Result<> copy_tasks(const std::vector<Task>& tasks, const fs::path& folder) {
  TRY(make_folders(folder));
  // The copies have their defaults already. This keeps those of a pack further up away.
  const Json pack = TRY(pack_settings_for(tasks));
  TRY(write_file(folder / "pack.toml", toml_text(pack)));
  std::map<fs::path, std::string> shared;
  for (const Task& task : tasks) {
    if (task.harbor) {
      TRY(copy_harbor_task(task, copied_task_folder(folder, task.id)));
      continue;
    }
    Json source{{"git", task.source.git}, {"commit", task.source.commit}};
    if (!task.source.image.empty()) source = {{"image", task.source.image}};
    if (!task.source.folder.empty()) {
      std::string& copy = shared[task.source.folder];
      if (copy.empty()) copy = TRY(copy_source(task.source.folder, folder));
      source = {{"path", "../../" + copy}};
    }
    TRY(copy_task(task, copied_task_folder(folder, task.id), std::move(source)));
  }
  return {};
}

fs::path copied_task_folder(const fs::path& folder, std::string_view id) {
  return folder / "tasks" / file_name_for(id);
}

}  // namespace proctor
