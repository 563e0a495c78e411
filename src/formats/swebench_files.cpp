#include "formats/swebench_files.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/input.hpp"
#include "base/unicode.hpp"
#include "formats/yaml.hpp"

namespace proctor {
namespace {

constexpr const char* rows_remedy =
    "give SWE-bench's instances or predictions, as JSON, JSON Lines or a task repository";

Failure refuse_parquet(const fs::path& file) {
  return bad_input(
      {.file = file}, "proctor does not read Parquet",
      fmt::format("convert it to JSON Lines, with the `datasets` package that SWE-bench installs: "
                  "python3 -c 'import datasets, sys; "
                  "datasets.Dataset.from_parquet(sys.argv[1]).to_json(sys.argv[2])' "
                  "{} instances.jsonl",
                  shell_quote(file.string())));
}

Result<SwebenchRow> row_of(Json fields, const Place& place, std::size_t index) {
  std::string id = text_member(fields, "instance_id");
  if (id.empty()) {
    return bad_input(place, fmt::format("entry {} has no \"instance_id\"", index + 1), rows_remedy);
  }
  return SwebenchRow{.id = std::move(id), .fields = std::move(fields), .place = place};
}

Result<std::vector<SwebenchRow>> rows_of_lines(std::string_view text, Place place) {
  std::vector<SwebenchRow> rows;
  for (const std::string_view line : split(text, '\n')) {
    ++place.line;
    if (trim(line).empty()) continue;
    Result<Json> fields = parse_json(line);
    if (!fields)
      return bad_input(place, fields.error().cause, "write one JSON object on each line");
    rows.push_back(TRY(row_of(std::move(*fields), place, rows.size())));
  }
  return rows;
}

Result<std::vector<SwebenchRow>> rows_of_document(Json document, const Place& place) {
  if (document.contains("instance_id")) document = Json::array({std::move(document)});
  if (!document.is_structured()) return bad_input(place, "this holds no list", rows_remedy);
  std::vector<SwebenchRow> rows;
  for (const auto& [key, fields] : document.items()) {
    if (document.is_object() && fields.is_object()) fields.emplace("instance_id", key);
    rows.push_back(TRY(row_of(std::move(fields), place, rows.size())));
  }
  return rows;
}

Result<Json> fields_of_task(const fs::path& folder) {
  Json fields = TRY(read_yaml_file(folder / "task.yaml")).values;
  for (const auto& [field, name] : std::map<std::string, std::string>{
           {"patch", "gold.patch"}, {"test_patch", "test.patch"}, {"eval_script", "eval.sh"}}) {
    fields[field] = TRY(read_patch_text(folder / name));
  }
  // An issue may quote any byte.
  const auto read_issue = [&](const char* name) -> Result<std::string> {
    return replace_all(without_byte_order_mark(TRY(read_input_file(folder / name))), "\r\n", "\n");
  };
  fields["problem_statement"] = TRY(read_issue("problem_statement.md"));
  if (is_file(folder / "hints.md")) fields["hints_text"] = TRY(read_issue("hints.md"));
  const Json tests = TRY(read_json_file(folder / "tests.json"));
  for (const char* list : {"FAIL_TO_PASS", "PASS_TO_PASS"}) fields[list] = member(tests, list);
  return fields;
}

SwebenchRow row_of_task(const fs::path& folder) {
  SwebenchRow row{.id = real_path(folder).filename(), .place = {.file = folder}, .folder = folder};
  Result<Json> fields = fields_of_task(folder);
  if (!fields) {
    row.trouble = std::move(fields.error());
    return row;
  }
  row.fields = std::move(*fields);
  if (const std::string id = text_member(row.fields, "instance_id"); !id.empty()) row.id = id;
  return row;
}

Result<std::vector<SwebenchRow>> rows_of_folder(const fs::path& folder) {
  if (is_file(folder / "task.yaml")) return std::vector{row_of_task(folder)};
  const fs::path tasks = is_folder(folder / "tasks") ? folder / "tasks" : folder;
  std::vector<SwebenchRow> rows;
  std::optional<fs::path> parquet;
  for (const Entry& entry : TRY(list_folder(tasks))) {
    if (is_file(tasks / entry.path / "task.yaml")) rows.push_back(row_of_task(tasks / entry.path));
    if (entry.path.ends_with(".parquet")) parquet = tasks / entry.path;
  }
  if (rows.empty() && parquet) return refuse_parquet(*parquet);
  return rows;
}

Result<> hold_back_unpublished(const fs::path& settings, std::vector<SwebenchRow>& rows) {
  Json published = member(TRY(read_yaml_file(settings)).values, "splits");
  if (published.is_null()) published = {"test"};
  for (SwebenchRow& row : rows) {
    const std::string split = text_member(row.fields, "split");
    if (split.empty() || std::ranges::count(published, Json(split)) > 0) continue;
    row.trouble =
        bad_input({}, fmt::format("the repository does not publish its split, \"{}\"", split),
                  "to import it even so, give --split " + split)
            .error();
  }
  return {};
}

}  // namespace

Result<std::vector<SwebenchRow>> parse_swebench_rows(std::string_view text, const fs::path& file) {
  if (text.starts_with("PAR1")) return refuse_parquet(file);
  if (file.extension() == ".jsonl") return rows_of_lines(text, {.file = file});
  Result<Json> document = parse_json(text);
  if (document) return rows_of_document(std::move(*document), {.file = file});
  // JSON Lines is often saved under another name.
  if (parse_json(trim(text).substr(0, trim(text).find('\n'))))
    return rows_of_lines(text, {.file = file});
  return bad_input({.file = file, .line = document.error().place.line}, document.error().cause,
                   rows_remedy);
}

Result<std::vector<SwebenchRow>> read_swebench_rows(const fs::path& path, const Strings& splits) {
  if (path.extension() == ".parquet") return refuse_parquet(path);
  std::vector<SwebenchRow> rows =
      TRY(is_folder(path)
              ? rows_of_folder(path)
              : parse_swebench_rows(without_byte_order_mark(TRY(read_input_file(path))), path));
  if (rows.empty())
    return bad_input({.file = path}, "this holds no instance and no prediction", rows_remedy);
  if (splits.empty() && is_file(path / "sweb.yaml"))
    TRY(hold_back_unpublished(path / "sweb.yaml", rows));
  std::erase_if(rows, [&](const SwebenchRow& row) {
    const std::string split = text_member(row.fields, "split");
    return !splits.empty() && !split.empty() && std::ranges::count(splits, split) == 0;
  });
  return rows;
}

Json decoded_member(const Json& fields, std::string_view key) {
  const Json& value = member(fields, key);
  return value.is_string() ? parse_json(value.get_ref<const std::string&>()).value_or(Json())
                           : value;
}

}  // namespace proctor
