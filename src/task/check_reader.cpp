#include "task/check_reader.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/files.hpp"
#include "task/answer_reader.hpp"
#include "task/rubric_reader.hpp"
#include "task/structure_reader.hpp"

namespace proctor {
namespace {

void allow_with_common_keys(const Settings& settings, Strings keys) {
  keys.insert(keys.end(), {"kind", "name", "required", "timeout", "repeat"});
  settings.allow_only(keys);
}

// The path of `given` within `folder`. It may be written with or without that folder's name.
std::string path_within(const Settings& settings, const std::string& key, std::string_view given,
                        const fs::path& folder) {
  const std::string prefix = folder.filename().string() + "/";
  std::error_code ignored;
  if (given.ends_with('/')) given.remove_suffix(1);
  if (given.starts_with(prefix) && !fs::exists(folder / given, ignored)) {
    given.remove_prefix(prefix.size());
  }
  if (!is_plain_relative(given) || !fs::exists(folder / given, ignored)) {
    settings.reject(key, fmt::format("there is no \"{}\" in {}", given, folder.string()),
                    fmt::format("put it in {}, and give its path from there", prefix));
  }
  return std::string(given);
}

Result<Case> read_case(std::string_view line, const Place& place) {
  const std::string remedy = R"(write one case a line: {"name": ..., "input": ..., "expect": ...})";
  const Result<Json> value = parse_json(line);
  if (!value) return bad_input(place, value.error().cause, remedy);
  if (!value->is_object()) return bad_input(place, "a case must be a JSON object", remedy);
  const Strings keys{"name", "input", "expect"};
  for (const auto& [key, ignored] : value->items()) {
    if (std::ranges::count(keys, key) == 0) {
      return bad_input(place, fmt::format("unknown key \"{}\"", key), suggest(key, keys));
    }
  }
  for (const std::string& key : keys) {
    if (!value->contains(key))
      return bad_input(place, fmt::format("\"{}\" is missing", key), remedy);
  }
  if (!value->at("name").is_string()) return bad_input(place, "\"name\" must be text", remedy);
  return Case{.name = text_member(*value, "name"),
              .input = std::string(member_as_written(line, "input")),
              .expect = value->at("expect")};
}

Result<std::vector<Case>> read_cases(const fs::path& file) {
  const std::string text = TRY(read_text_file(file));
  std::vector<Case> cases;
  Place place{.file = file};
  for (const std::string_view line : split(text, '\n')) {
    ++place.line;
    if (!trim(line).empty()) cases.push_back(TRY(read_case(line, place)));
  }
  if (cases.empty()) return bad_input({.file = file}, "there are no cases", "add at least one");
  return cases;
}

Result<CasesCheck> read_cases_check(const Settings& settings, const TaskFiles& files) {
  allow_with_common_keys(settings, {"run", "driver", "cases", "tolerance"});
  CasesCheck check{.run = settings.required_text("run"),
                   .tolerance = settings.number("tolerance", 0)};
  for (const std::string& file : settings.texts("driver")) {
    check.driver.push_back(path_within(settings, "driver", file, files.part("hidden")));
  }
  const std::string file =
      path_within(settings, "cases", settings.required_text("cases"), files.part("sealed"));
  TRY(settings.verdict());
  check.cases = TRY(read_cases(files.part("sealed") / file));
  return check;
}

void expect_workspace_path(const Settings& settings, const std::string& key,
                           const std::string& path) {
  if (is_plain_relative(path)) return;
  settings.reject(key, fmt::format("\"{}\" is not a path within the workspace", path),
                  R"(give it from the top of the workspace, with no "." or "..")");
}

TestCommand read_test_command(const Settings& settings, Strings other_keys = {}) {
  other_keys.insert(other_keys.end(),
                    {"runner", "args", "build", "run", "report", "set_aside", "folder"});
  allow_with_common_keys(settings, std::move(other_keys));
  const std::string remedy = "give `runner` (with any `args`), or else `run` and `report`";
  TestCommand check{.set_aside = settings.texts("set_aside"), .folder = settings.text("folder")};
  if (check.folder.ends_with('/')) check.folder.pop_back();
  if (!check.folder.empty()) expect_workspace_path(settings, "folder", check.folder);
  if (settings.has("build")) check.build = settings.text("build");
  if (settings.has("runner")) {
    check.runner = settings.required_text("runner");
    check.args = settings.texts("args");
    check.place = settings.place("runner");
    for (const std::string key : {"run", "report"}) {
      if (settings.has(key)) {
        settings.reject(key, fmt::format("`{}` cannot go with `runner`", key), remedy);
      }
    }
  } else if (!settings.has("run") || !settings.has("report") || settings.has("args")) {
    settings.reject("kind", "this check does not say how to run the tests", remedy);
  } else {
    check.run = settings.required_text("run");
    check.report = settings.required_text("report");
    check.place = settings.place("report");
  }
  return check;
}

Result<TestList> read_test_list(const fs::path& file) {
  const Settings settings(TRY(read_toml_file(file)));
  settings.allow_only({"pass", "pass_or_skip", "like"});
  TestList list{.pass = settings.texts("pass"),
                .pass_or_skip = settings.texts("pass_or_skip"),
                .like = settings.texts("like")};
  if (list.pass.empty() && list.pass_or_skip.empty() && list.like.empty()) {
    settings.reject("pass", "no test is listed", "list some in `pass`, `pass_or_skip` or `like`");
  }
  TRY(settings.verdict());
  return list;
}

Result<TestCommand> read_tests_check(const Settings& settings, const TaskFiles& files) {
  TestCommand check = read_test_command(settings, {"remove", "inline", "list", "read_only"});
  check.read_only = settings.flag("read_only", true);
  if (settings.has("list")) {
    const std::string file =
        path_within(settings, "list", settings.required_text("list"), files.part("sealed"));
    TRY(settings.verdict());
    check.list = TRY(read_test_list(files.part("sealed") / file));
  }
  check.removed = settings.texts("remove");
  for (const std::string& path : check.removed) expect_workspace_path(settings, "remove", path);
  for (const std::string& path : settings.texts("inline")) {
    check.inline_tests.push_back(path_within(settings, "inline", path, files.part("hidden")));
    if (path.ends_with(".rs")) continue;
    settings.reject("inline", fmt::format("\"{}\" is not a Rust file", path),
                    "put the tests of any other language in files of their own");
  }
  return check;
}

MutationCheck read_mutation_check(const Settings& settings, const TaskFiles& files) {
  MutationCheck check{
      .tests = read_test_command(settings, {"threshold", "must_kill", "driver", "each_test"}),
      .threshold = settings.number("threshold", 1),
      .must_kill = settings.texts("must_kill"),
      .each_test = settings.flag("each_test", false)};
  for (const std::string& file : settings.texts("driver")) {
    check.driver.push_back(path_within(settings, "driver", file, files.part("hidden")));
  }
  if (check.threshold > 1) {
    settings.reject("threshold", "\"threshold\" is a share, from 0 to 1", "write 80% as 0.8");
  }
  for (const std::string& name : check.must_kill) {
    if (name.contains('/') || !is_file(files.part("mutants") / (name + ".patch"))) {
      settings.reject("must_kill", fmt::format("there is no mutant \"{}\"", name),
                      "name files of mutants/, without .patch");
    }
  }
  return check;
}

CommandCheck read_command_check(const Settings& settings) {
  allow_with_common_keys(settings, {"run", "max_memory", "max_time_ratio", "counts"});
  CommandCheck check{.run = settings.required_text("run"),
                     .max_memory = settings.size("max_memory"),
                     .counts = settings.choice("counts", {"all", "share"}, "")};
  if (settings.has("max_time_ratio")) check.max_time_ratio = settings.number("max_time_ratio", 1);
  if (check.max_time_ratio && *check.max_time_ratio <= 1) {
    settings.reject("max_time_ratio", "the reference solution itself would often miss this ratio",
                    "give one above 1, with room for a busy machine");
  }
  return check;
}

VerifierCheck read_verifier_check(const Settings& settings, const TaskFiles& files) {
  allow_with_common_keys(settings, {"tests", "variables"});
  const fs::path hidden = files.part("hidden");
  VerifierCheck check{
      .tests = path_within(settings, "tests", settings.text("tests", "tests"), hidden),
      .variables = settings.variables("variables")};
  path_within(settings, "tests", check.tests + "/test.sh", hidden);
  return check;
}

Result<Check> read_check(const Settings& settings, const TaskFiles& files) {
  Check check;
  check.kind = settings.choice("kind", Strings(check_kinds.begin(), check_kinds.end()));
  if (check.kind == "tests") {
    check.how = TRY(read_tests_check(settings, files));
  } else if (check.kind == "cases") {
    check.how = TRY(read_cases_check(settings, files));
  } else if (check.kind == "mutation") {
    check.how = read_mutation_check(settings, files);
  } else if (check.kind == "structure") {
    allow_with_common_keys(settings, {"assert"});
    check.how = StructureCheck{.assertions = read_assertions(settings)};
  } else if (check.kind == "answer") {
    allow_with_common_keys(settings, answer_keys());
    check.how = TRY(read_answer_rules(settings, files));
  } else if (check.kind == "rubric") {
    allow_with_common_keys(settings, {"rubric", "samples", "sees"});
    const std::string file =
        path_within(settings, "rubric", settings.required_text("rubric"), files.part("sealed"));
    TRY(settings.verdict());
    check.how = TRY(read_rubric_check(settings, files.part("sealed") / file));
  } else if (check.kind == "verifier") {
    check.how = read_verifier_check(settings, files);
  } else {
    check.how = read_command_check(settings);
  }
  check.name = settings.required_text("name");
  check.required = settings.flag("required", true);
  check.timeout = settings.duration("timeout", std::chrono::minutes(10));
  check.repeat = static_cast<int>(settings.integer("repeat", 1, 1000).value_or(1));
  return check;
}

}  // namespace

Result<std::vector<Check>> read_checks(const Settings& task, const TaskFiles& files) {
  std::vector<Check> checks;
  std::set<std::string> names;
  for (const Settings& settings : task.tables("check")) {
    checks.push_back(TRY(read_check(settings, files)));
    if (!names.insert(checks.back().name).second) {
      settings.reject("name", fmt::format("two checks are called \"{}\"", checks.back().name),
                      "give each its own name");
    }
  }
  if (std::ranges::none_of(checks, &Check::required)) {
    task.reject("check", "the task has no required check, so nothing could fail it",
                "add a [[check]] with a `kind` and a `name`");
  }
  TRY(task.verdict());
  return checks;
}

}  // namespace proctor
