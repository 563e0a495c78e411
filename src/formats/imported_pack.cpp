#include "formats/imported_pack.hpp"

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "formats/remarks.hpp"
#include "record/run_directory.hpp"
#include "task/pack.hpp"
#include "task/task_reader.hpp"

namespace proctor {
namespace {

Result<Conversion> convert_and_read_back(const ImportedPack::Converter& convert,
                                         const fs::path& folder) {
  TRY(make_folders(folder));
  Conversion conversion = TRY(convert(folder));
  TRY(load_task_as(folder, TRY(read_toml_file(folder / "task.toml"))));
  return conversion;
}

std::size_t count_imported(const std::vector<ImportedTask>& tasks) {
  return static_cast<std::size_t>(
      std::ranges::count_if(tasks, [](const ImportedTask& task) { return !task.refusal; }));
}

}  // namespace

Result<ImportedPack> ImportedPack::begin(const fs::path& output) {
  TRY(RunDirectory::expect_free(output));
  return ImportedPack(TRY(OutputFolder::begin(output)));
}

Result<> ImportedPack::add(const std::string& id, const Converter& convert) {
  const fs::path folder = output_.draft() / file_name_for(id);
  if (is_folder(folder)) {
    tasks_.push_back({.id = id, .refusal = "an earlier task has the same id"});
    return {};
  }
  Result<Conversion> conversion = convert_and_read_back(convert, folder);
  if (conversion) {
    tasks_.push_back({.id = id, .conversion = std::move(*conversion)});
    return {};
  }
  Error& error = conversion.error();
  if (error.kind != Error::Kind::input) return Failure(std::move(error));
  if (is_within(error.place.file, output_.draft())) error.place = {};
  tasks_.push_back({.id = id, .refusal = error.describe()});
  return remove_path(folder);
}

Result<ImportAccount> ImportedPack::finish(Json settings) {
  ImportAccount account{.tasks = std::move(tasks_)};
  if (count_imported(account.tasks) == 0) return account;
  settings["format"] = task_format;
  TRY(write_file(output_.draft() / "pack.toml", readable_toml_text(settings)));
  account.pack = output_.path();
  // The pack keeps its account, for whoever is given it later.
  TRY(write_file(output_.draft() / "import.json", json_document(import_json(account)["tasks"])));
  TRY(output_.finish());
  return account;
}

Json import_json(const ImportAccount& account) {
  Json tasks = Json::array();
  for (const ImportedTask& task : account.tasks) {
    tasks.push_back({{"task", task.id},
                     {"imported", !task.refusal},
                     {"refusal", task.refusal},
                     {"stricter", task.conversion.stricter},
                     {"notes", task.conversion.notes},
                     {"counts", task.conversion.counts}});
  }
  const std::size_t imported = count_imported(account.tasks);
  return {{"pack", account.pack.empty() ? Json() : Json(account.pack.string())},
          {"imported", imported},
          {"refused", account.tasks.size() - imported},
          {"tasks", std::move(tasks)}};
}

std::string import_text(const ImportAccount& account) {
  std::string text = fmt::format("Imported {} of {}{}\n", count_imported(account.tasks),
                                 counted(account.tasks.size(), "task"),
                                 account.pack.empty() ? "" : " into " + account.pack.string());
  std::map<std::string, std::int64_t> totals;
  TaskRemarks stricter;
  TaskRemarks notes;
  Refusals refusals;
  for (const ImportedTask& task : account.tasks) {
    for (const auto& [name, count] : task.conversion.counts) totals[name] += count;
    stricter.emplace_back(task.id, task.conversion.stricter);
    notes.emplace_back(task.id, task.conversion.notes);
    if (const auto& refusal = task.refusal) refusals.emplace_back(task.id, *refusal);
  }
  for (const auto& [name, total] : totals) text += fmt::format("  {}: {}\n", name, total);
  text += remarks_section("Graded more strictly than the original", stricter);
  text += remarks_section("Changed or left out", notes);
  text += refusals_section("Refused", refusals);
  return printable(text);
}

}  // namespace proctor
