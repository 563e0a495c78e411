#include "formats/harbor_task_export_tests.hpp"

#include <fmt/format.h>

#include "answer/json_path.hpp"
#include "answer/pattern.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "grade/test_run.hpp"

namespace proctor::harbor_export {
namespace {

// The verifier knows these. Any other key changes what a check means, and so refuses it.
const std::map<std::string, Strings>& keys_that_carry_over() {
  static const std::map<std::string, Strings> keys{
      {"tests", {"runner", "args", "build", "run", "report", "set_aside", "folder", "remove"}},
      {"mutation",
       {"runner", "args", "build", "run", "report", "set_aside", "folder", "threshold",
        "must_kill"}},
      {"cases", {"run", "driver", "cases", "tolerance"}},
      {"command", {"run", "counts"}},
      {"answer",
       {"matches", "contains", "lacks", "is", "json_schema", "json_path", "equals", "fits", "alone",
        "file"}}};
  return keys;
}

// Nothing if it uses syntax that Python lacks. There, `$` also matches before a last newline.
std::optional<std::string> in_python_syntax(const std::string& pattern) {
  static const SearchPattern token =
      SearchPattern::compile(
          R"((?s)\\x\{|\\.|\[\^?\]?(?:\\.|\[:|[^\]])*\]|\(\?[a-zA-Z-]+[:)]|\(\?<|.)")
          .value();
  static const SearchPattern foreign =
      SearchPattern::compile(R"(\\[pPQC]|\\x\{|\[:|^\(\?.*[U<])").value();
  std::string written;
  bool by_lines = false;
  for (const Strings& found : token.find_in(pattern)) {
    const std::string& part = found[0];
    const bool sets_flags = part.starts_with("(?");
    const bool is_misplaced =
        sets_flags &&
        (part.ends_with(')') ? !written.empty() || part.contains('-') : part.contains('m'));
    if (is_misplaced || foreign.is_found_in(replace_all(part, "\\\\", ""))) return std::nullopt;
    by_lines = by_lines || (sets_flags && part.contains('m'));
    written += part == "\\z" || (part == "$" && !by_lines) ? "\\Z" : part;
  }
  return written;
}

Result<std::optional<std::string>> obstacle_in(const Check& check, const Json& written) {
  static const Strings common{"kind", "name", "required", "timeout", "repeat"};
  static const Strings reports{"junit", "tap", "go", "cargo", "jest"};
  const auto known = keys_that_carry_over().find(check.kind);
  if (known == keys_that_carry_over().end()) return fmt::format("a {} check", check.kind);
  for (const auto& [key, value] : written.items()) {
    if (std::ranges::count(known->second, key) + std::ranges::count(common, key) == 0)
      return fmt::format("a check with `{}`", key);
  }
  if (check.tests() != nullptr) {
    const std::string report = TRY(runner_for(*check.tests())).report;
    if (std::ranges::count(reports, report) == 0) return "a report in the format " + report;
  }
  if (const auto* rules = std::get_if<AnswerRules>(&check.how)) {
    for (const std::string& pattern : rules->matches) {
      if (!in_python_syntax(pattern))
        return fmt::format("the pattern /{}/, which Python does not read", pattern);
    }
  }
  return std::nullopt;
}

void note_laxness_of(const Check& check, ExportedTask& exported) {
  const auto* command = std::get_if<CommandCheck>(&check.how);
  std::string remark;
  if (check.kind == "tests")
    remark = "tests have no must-fail control, and their files can be written to";
  if (check.kind == "cases" || check.kind == "mutation")
    remark = "the code that is graded can read /tests, with its expected values and mutants";
  if (command != nullptr && !command->counts.empty())
    remark = "a command is judged by its exit status alone";
  if (!remark.empty() && std::ranges::count(exported.laxer, remark) == 0)
    exported.laxer.push_back(remark);
}

Json tallies_json(const Tallies& tallies) {
  Json json = Json::object();
  for (const auto& [id, counts] : tallies)
    json[id] = {{"passed", counts.passed}, {"failed", counts.failed}, {"skipped", counts.skipped}};
  return json;
}

Result<Json> describe_test_command(const TestCommand& tests, const fs::path& folder) {
  const Runner runner = TRY(runner_for(tests));
  if (!runner.files.empty()) {
    TRY(make_folders(folder / "runners" / runner.name));
    TRY(copy_folder(runner.files, folder / "runners" / runner.name, FileTimes::keep,
                    authored_files(runner.files)));
  }
  std::string script =
      tests.folder.empty() ? "" : fmt::format("cd ./{} || exit\n", shell_quote(tests.folder));
  if (!runner.build.empty()) script += fmt::format("({}\n) || exit\n", runner.build);
  return Json{{"run", script + runner.run},   {"args", runner.args},
              {"runner", runner.name},        {"report", runner.report},
              {"set_aside", tests.set_aside}, {"remove", tests.removed}};
}

// Where a mutation check grades the new tests, their names are the agent's to choose.
Json describe_expected_tests(const ReadyTask& ready, const Check& check) {
  const ExpectedTests& expected = ready.expected().tests.at(check.name);
  Tallies wanted = expected.reference;
  if (ready.task.policy.tests == TestPolicy::only && !ready.expected().mutations.empty())
    std::erase_if(
        wanted, [&](const auto& test) { return !expected.passed_untouched.contains(test.first); });
  return {{"expected", tallies_json(wanted)}};
}

Result<std::string> copy_variant_patch(const ReadyTask& ready, const fs::path& stem,
                                       const fs::path& folder) {
  const fs::path path = stem.parent_path().filename() / (stem.filename().string() + ".patch");
  TRY(make_folders((folder / path).parent_path()));
  TRY(write_file(folder / path, TRY(read_submission(stem, ready.scratch->path())).patch));
  return path.string();
}

Result<Json> describe_mutation(const ReadyTask& ready, const Check& check, const fs::path& folder) {
  const auto& how = std::get<MutationCheck>(check.how);
  const ExpectedMutation& expected = ready.expected().mutations.at(check.name);
  Json described{{"threshold", how.threshold},
                 {"existing", tallies_json(expected.existing)},
                 {"rewrites", Json::array()}};
  for (const fs::path& stem : submissions_in(ready.task.part("rewrites")))
    described["rewrites"].push_back(TRY(copy_variant_patch(ready, stem, folder)));
  for (const auto& [name, mutant] : expected.mutants) {
    if (mutant.ineligible) continue;
    const std::string patch =
        TRY(copy_variant_patch(ready, ready.task.part("mutants") / name, folder));
    described["mutants"].push_back({{"patch", patch},
                                    {"must_kill", std::ranges::count(how.must_kill, name) > 0},
                                    {"hangs_reference", mutant.hangs_reference}});
  }
  return described;
}

Json describe_cases(const CasesCheck& how) {
  Json described{{"run", how.run}, {"driver", how.driver}, {"tolerance", how.tolerance}};
  for (const Case& each : how.cases)
    described["cases"].push_back(
        {{"name", each.name}, {"input", each.input}, {"expect", each.expect}});
  return described;
}

Result<Json> describe_answer(const AnswerRules& rules) {
  Json described{{"matches", Json::array()},
                 {"contains", rules.contains},
                 {"lacks", rules.lacks},
                 {"is", rules.is ? Json(rules.is->text) : Json()},
                 {"json_schema", rules.json_schema},
                 {"json_path", rules.json_path.empty() ? Json() : Json::array()},
                 {"equals", rules.equals},
                 {"fits", rules.fits},
                 {"alone", rules.alone},
                 {"file", rules.file}};
  for (const std::string& pattern : rules.matches)
    described["matches"].push_back(in_python_syntax(pattern));
  if (rules.json_path.empty()) return described;
  for (const JsonStep& step : TRY(parse_json_path(rules.json_path)))
    std::visit([&](const auto& value) { described["json_path"].push_back(value); }, step);
  return described;
}

Result<Json> describe_check(const ReadyTask& ready, const Check& check, const fs::path& folder) {
  Json described{{"kind", check.kind},
                 {"name", check.name},
                 {"timeout", to_seconds(check.timeout)},
                 {"repeat", check.repeat}};
  if (check.tests() != nullptr)
    described.update(TRY(describe_test_command(*check.tests(), folder)));
  if (check.kind == "tests") described.update(describe_expected_tests(ready, check));
  if (check.kind == "mutation") described.update(TRY(describe_mutation(ready, check, folder)));
  if (check.kind == "cases") described.update(describe_cases(std::get<CasesCheck>(check.how)));
  if (check.kind == "command") described["run"] = std::get<CommandCheck>(check.how).run;
  if (check.kind == "answer")
    described.update(TRY(describe_answer(std::get<AnswerRules>(check.how))));
  return described;
}

// With a copy of each file that the verifier may have to put back.
Result<Json> describe_files(const ReadyTask& ready, const Baseline& source,
                            const fs::path& folder) {
  const PatchPolicy& policy = ready.task.policy;
  Json described{{"source", Json::object()},
                 {"made_by_setup", Json::array()},
                 {"solved", Json::array()},
                 {"test_paths", ready.test_paths},
                 {"runner_files", ready.runner_files},
                 {"patch",
                  {{"forbid", policy.forbid},
                   {"allow", policy.allow},
                   {"frozen", policy.tests == TestPolicy::frozen},
                   {"only_tests", policy.tests == TestPolicy::only}}}};
  for (const char* part : {"source", "reference", "hidden"}) TRY(make_folders(folder / part));
  for (const auto& [path, blob] : ready.workspace.baseline.files) {
    if (!source.files.contains(path) || source.files.at(path) != blob) {
      described["made_by_setup"].push_back(path);
      continue;
    }
    described["source"][path] = blob.id;
    if (ready.is_test(path) || any_glob_matches(ready.runner_files, path))
      TRY(copy_path(source.tree, folder / "source", path));
  }
  for (const ChangedFile& file : ready.reference_changes.files) {
    described["solved"].push_back(file.path);
    if (file.change != "deleted" && ready.is_test(file.path))
      TRY(copy_path(ready.reference_changes.folder, folder / "reference", file.path));
  }
  const fs::path hidden = ready.task.hidden_folder();
  if (is_folder(hidden))
    TRY(copy_folder(hidden, folder / "hidden", FileTimes::keep, authored_files(hidden)));
  return described;
}

}  // namespace

Result<Strings> choose_checks(const Task& task, const Choices& choices, ExportedTask& exported) {
  Strings chosen;
  for (std::size_t i = 0; i < task.checks.size(); ++i) {
    const Check& check = task.checks[i];
    if (!check.required) {
      exported.notes.push_back(
          fmt::format("the check {} decides nothing, and is left out", check.name));
    } else if (any_glob_matches(choices.leave_out, check.name)) {
      exported.laxer.push_back(fmt::format("the required check {} is left out", check.name));
    } else if (const auto obstacle = TRY(obstacle_in(check, task.settings["check"][i]))) {
      return cannot_express(
          fmt::format("{} ({})", *obstacle, check.name),
          "to export the task without it, give --leave-out " + shell_quote(check.name));
    } else {
      chosen.push_back(check.name);
      note_laxness_of(check, exported);
    }
  }
  if (!chosen.empty()) return chosen;
  return bad_input({}, "every required check is left out, so nothing could fail", "keep one");
}

Result<double> write_tests(const ReadyTask& ready, const Strings& checks, const Baseline& source,
                           const fs::path& folder) {
  constexpr double seconds_to_lay_files = 60;
  const fs::path verifier = shipped_folder("runners") / "harbor-verifier";
  TRY(make_folders(folder));
  TRY(copy_folder(verifier, folder, FileTimes::keep, authored_files(verifier)));
  Json grading = TRY(describe_files(ready, source, folder));
  double longest = 0;
  for (const Check& check : ready.task.checks) {
    if (std::ranges::count(checks, check.name) == 0) continue;
    const Json& described =
        grading["checks"].emplace_back(TRY(describe_check(ready, check, folder)));
    const std::size_t runs = check.kind == "mutation" ? 3 + described["rewrites"].size() +
                                                            member(described, "mutants").size()
                                                      : 1;
    const double each =
        seconds_to_lay_files + (check.kind == "answer" ? 0 : to_seconds(check.timeout));
    longest += static_cast<double>(runs) * check.repeat * each;
  }
  TRY(write_file(folder / "grading.json", json_document(grading)));
  return longest;
}

}  // namespace proctor::harbor_export
