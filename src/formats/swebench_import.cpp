#include "formats/swebench_import.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/folders.hpp"
#include "base/toml.hpp"
#include "base/unicode.hpp"
#include "formats/swebench_script.hpp"
#include "formats/test_paths.hpp"
#include "runner/swebench_log.hpp"
#include "task/task_reader.hpp"

namespace proctor {
namespace {

// pip would spend its retries on an index that no check can reach.
constexpr const char* run_eval_script = R"(mv .swebench /tmp/swebench || exit
PIP_NO_INDEX=1 bash /tmp/swebench/eval.sh >>"$PROCTOR_REPORT" 2>&1
cat "$PROCTOR_REPORT"
)";

bool has_dockerfile(const SwebenchRow& row) {
  return !row.folder.empty() && is_file(row.folder / "Dockerfile");
}

Result<> expect_needed_fields(const SwebenchRow& row) {
  Strings missing;
  for (const char* key : {"image", "eval_script", "log_parser"}) {
    const bool can_be_built = key == std::string_view("image") && has_dockerfile(row);
    if (text_member(row.fields, key).empty() && !can_be_built) missing.emplace_back(key);
  }
  if (!missing.empty()) {
    return bad_input({}, "it has no " + join(missing, ", no "),
                     "take the instance from a dataset for SWE-bench 5 or later, which has them");
  }
  for (const char* key : {"problem_statement", "patch"}) {
    if (!trim(text_member(row.fields, key)).empty()) continue;
    return bad_input({}, fmt::format("its {} is missing or empty", key),
                     "proctor needs the issue's text and the right solution");
  }
  const std::string type = text_member(row.fields, "eval_type");
  if (type.empty() || type == "pass_and_fail" || type == "fail_only") return {};
  return bad_input({}, fmt::format("its eval_type is \"{}\"", type),
                   suggest(type, {"pass_and_fail", "fail_only"}));
}

// Lighthouse has had three test runners.
const char* lighthouse_dialect(const std::string& version) {
  if (version == "9.5" || version == "10.0" || version == "10.2") return "lighthouse_mocha";
  const auto major = parse_integer(std::string_view(version).substr(0, version.find('.')));
  return major.value_or(0) >= 3 ? "carbon" : "lighthouse_json";
}

Result<std::string> report_format_of(const SwebenchRow& row) {
  constexpr std::string_view prefix = "parse_log_";
  static const Strings failures_only{"bpmn_js", "chart_js",   "eslint",
                                     "marked",  "openlayers", "p5js"};
  // These two choose a parser by the number of the pull request.
  static const std::map<std::string, std::string> by_number{
      {"immutable_js-2005", "jest_json"}, {"immutable_js-2006", "jest"},
      {"jekyll-8047", "minitest"},        {"jekyll-8167", "minitest"},
      {"jekyll-8761", "cucumber"},        {"jekyll-8771", "cucumber"},
      {"jekyll-9141", "minitest"}};
  const std::string parser = text_member(row.fields, "log_parser");
  std::string dialect = parser.starts_with(prefix) ? parser.substr(prefix.size()) : parser;
  const auto chosen = by_number.find(dialect + "-" + row.id.substr(row.id.rfind('-') + 1));
  if (chosen != by_number.end()) dialect = chosen->second;
  if (dialect == "lighthouse") dialect = lighthouse_dialect(text_member(row.fields, "version"));
  if (std::ranges::count(swebench_dialects(), dialect) > 0)
    return std::string(swebench_log_prefix) + dialect;
  if (std::ranges::count(failures_only, dialect) > 0) {
    return bad_input(
        {},
        fmt::format("its log_parser, {}, sees only failures, and proctor needs to see a test pass",
                    parser),
        "grade this instance with SWE-bench");
  }
  return bad_input({}, fmt::format("proctor cannot read the logs of its log_parser, {}", parser),
                   "grade this instance with SWE-bench");
}

Result<Strings> listed_tests_of(const SwebenchRow& row, const char* key) {
  const Json ids = decoded_member(row.fields, key);
  if (!ids.is_array() || !std::ranges::all_of(ids, [](const Json& id) { return id.is_string(); })) {
    return bad_input({}, fmt::format("its {} is not a list of tests", key),
                     "give a JSON array of names, or one written in a string");
  }
  Strings names = ids.get<Strings>();
  std::erase(names, "");
  return names;
}

// Binary files, which SWE-bench's patches name and do not hold. Says whether there are any.
Result<bool> copy_test_assets(const SwebenchRow& row, const fs::path& to) {
  const Json assets = decoded_member(row.fields, "image_assets");
  bool any = false;
  for (const char* patch : {"test_patch", "patch"}) {
    for (const Json& asset : member(assets, patch)) {
      const std::string path = text_member(asset, "path");
      if (path.empty()) continue;
      const fs::path from = row.folder / "test_assets";
      if (row.folder.empty() || !is_plain_relative(path) || !is_file(from / path)) {
        return bad_input(
            {}, fmt::format("its tests need {}, which image_assets gives only as an address", path),
            "import it from a task repository that has the file in test_assets/");
      }
      TRY(make_folders(to));
      TRY(copy_path(from, to, path));
      any = true;
    }
  }
  return any;
}

// git refuses a whole patch for one file whose contents it lacks.
std::string without_unheld_files(std::string_view patch, Conversion& conversion) {
  std::string kept;
  while (!patch.empty()) {
    const std::size_t end = std::min(patch.find("\ndiff --git "), patch.size() - 1) + 1;
    if (!patch.substr(0, end).contains("\nBinary files ")) {
      kept += patch.substr(0, end);
    } else {
      ++conversion.counts["binary files left out of reference solutions"];
    }
    patch.remove_prefix(end);
  }
  return kept;
}

Result<Json> environment_of(const SwebenchRow& row, bool build, const fs::path& folder) {
  const std::string image = text_member(row.fields, "image");
  Json environment{{"image", image}};
  if (build || image.empty()) {
    if (!has_dockerfile(row)) {
      return bad_input({}, "it has no Dockerfile to build", "leave out --build");
    }
    static const Strings secret{"eval.sh",    "gold.patch",  "hints.md",  "task.yaml",
                                "test.patch", "test_assets", "tests.json"};
    TRY(copy_folder(row.folder, folder / "environment", FileTimes::renew, [](const Entry& entry) {
      return std::ranges::count(secret, entry.path) == 0;
    }));
    environment = {{"dockerfile", "environment/Dockerfile"}};
  }
  // The images activate it in root's .bashrc, which no agent reads.
  const std::string script = text_member(row.fields, "eval_script");
  if (script.contains("/opt/miniconda3/") && script.contains("conda activate testbed")) {
    environment["variables"]["PATH"] = "/opt/miniconda3/envs/testbed/bin:${PATH}";
  }
  return environment;
}

void describe_differences(const SwebenchRow& row, const Strings& pass_to_pass,
                          Conversion& conversion) {
  conversion.stricter = {
      "a patch must apply as it is, with no fuzz and no rejected hunks",
      "a runner's own files, such as conftest.py, are put back unless the reference changes them",
      "a test that the log shows failing has failed, whatever is printed later",
      "a patch fails if it tampers with the runner, hard-codes answers or calls a new host",
      "the tests run with no network"};
  if (!pass_to_pass.empty()) {
    conversion.stricter.emplace_back(
        "a PASS_TO_PASS test may be skipped only if the reference solution skips it too");
  }
  if (text_member(row.fields, "eval_type") == "fail_only") {
    conversion.stricter.emplace_back(
        "each listed test must be seen to pass, though the eval_type is fail_only");
  }
  conversion.notes.emplace_back(
      "the agent has one hour and no network, as pack.toml says; SWE-bench sets no limits");
  if (!trim(text_member(row.fields, "hints_text")).empty()) {
    conversion.notes.emplace_back(
        "hints_text is left out of the prompt, as the leaderboard requires");
  }
  if (!member(decoded_member(row.fields, "image_assets"), "problem_statement").empty()) {
    conversion.notes.emplace_back("the pictures in the issue are only links in the prompt");
  }
}

Json labels_of(const SwebenchRow& row) {
  Json settings{{"format", task_format}, {"id", row.id}};
  if (const std::string repo = text_member(row.fields, "repo"); !repo.empty())
    settings["category"] = repo;
  if (const std::string level = text_member(row.fields, "difficulty"); !level.empty())
    settings["difficulty"] = level;
  settings["tags"] = {"swe-bench"};
  if (const std::string split = text_member(row.fields, "split"); !split.empty())
    settings["tags"].push_back(split);
  return settings;
}

Result<Conversion> convert_instance(const SwebenchRow& row, bool build, const fs::path& folder) {
  if (row.trouble) return Failure(*row.trouble);
  TRY(expect_needed_fields(row));
  const std::string report = TRY(report_format_of(row));
  const Strings fail_to_pass = TRY(listed_tests_of(row, "FAIL_TO_PASS"));
  const Strings pass_to_pass = TRY(listed_tests_of(row, "PASS_TO_PASS"));
  if (fail_to_pass.empty() && pass_to_pass.empty()) {
    return bad_input({}, "FAIL_TO_PASS and PASS_TO_PASS are both empty, so no test could fail it",
                     "list the tests that a right solution passes");
  }
  Conversion conversion{.counts = {{"FAIL_TO_PASS tests", std::ssize(fail_to_pass)},
                                   {"PASS_TO_PASS tests", std::ssize(pass_to_pass)}}};
  describe_differences(row, pass_to_pass, conversion);

  const fs::path hidden = folder / "hidden/.swebench";
  const bool has_assets = TRY(copy_test_assets(row, hidden / "assets"));
  const std::string script = TRY(adapt_eval_script(
      text_member(row.fields, "eval_script"),
      {.base_commit = text_member(row.fields, "base_commit"),
       .before_tests = has_assets ? "cp -R /tmp/swebench/assets/. /testbed\n" : ""}));
  const std::string patch = without_unheld_files(text_member(row.fields, "patch"), conversion);

  // An issue may quote a NUL, which no prompt can hold.
  const std::string statement = replace_all(
      valid_utf8(text_member(row.fields, "problem_statement")), std::string(1, '\0'), "\\x00");

  Json settings = labels_of(row);
  settings["source"]["image"] = "/testbed";
  settings["environment"] = TRY(environment_of(row, build, folder));
  settings["patch"]["test_paths"] =
      test_paths_for(paths_in_patch(text_member(row.fields, "test_patch")), {}, patch);
  settings["check"].push_back({{"kind", "tests"},
                               {"name", "tests"},
                               {"run", run_eval_script},
                               {"report", report},
                               {"list", "tests.toml"},
                               {"read_only", false},
                               {"timeout", "30m"}});
  const std::map<fs::path, std::string> files{
      {folder / "task.toml", readable_toml_text(settings)},
      {folder / "prompt.md", "Resolve this issue.\n\n" + statement},
      {folder / "solutions/reference.patch", patch},
      {folder / "sealed/tests.toml",
       readable_toml_text({{"pass", fail_to_pass}, {"pass_or_skip", pass_to_pass}})},
      {hidden / "eval.sh", script}};
  for (const auto& [path, text] : files) {
    TRY(make_folders(path.parent_path()));
    TRY(write_file(path, text));
  }
  return conversion;
}

}  // namespace

Result<ImportAccount> import_swebench(const std::vector<SwebenchRow>& instances,
                                      const SwebenchImport& request) {
  ImportedPack pack = TRY(ImportedPack::begin(request.output));
  for (const SwebenchRow& row : instances) {
    TRY(pack.add(row.id, [&](const fs::path& folder) {
      return convert_instance(row, request.build, folder);
    }));
  }
  Json settings{{"name", request.name},
                {"description", "Instances imported from SWE-bench's format"}};
  settings["defaults"]["limits"]["timeout"] = "1h";
  return pack.finish(std::move(settings));
}

}  // namespace proctor
