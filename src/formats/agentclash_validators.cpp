#include "formats/agentclash_validators.hpp"

#include <fmt/format.h>

#include "answer/answer.hpp"
#include "formats/agentclash_rules.hpp"
#include "formats/yaml.hpp"
#include "task/answer_reader.hpp"

namespace proctor::agentclash {
namespace {

// The path that a target such as "file:solution" stands for.
Result<std::string> captured_path(const PackCase& source, const Settings& validator) {
  const std::string target = validator.text("target");
  for (const Settings& capture : source.spec.tables("post_execution_checks")) {
    capture.allow_only({"key", "type", "path", "recursive", "max_size_bytes"});
    if ("file:" + capture.text("key") == target)
      return path_in_workspace(capture, capture.required_text("path"));
  }
  return cannot_honour(
      validator, "target",
      fmt::format("the target \"{}\" of a {} validator", target, validator.text("type")));
}

Json running(const std::string& script) { return {{"kind", "command"}, {"run", script}}; }

Result<Json> check_for_code(const PackCase& source, const Settings& validator, TaskDraft& draft) {
  const Settings config = validator.table("config");
  config.allow_only({"test_command", "timeout_ms", "scoring", "pass_threshold"});
  const std::string scoring =
      config.choice("scoring", {"fraction_passed", "all_or_nothing"}, "fraction_passed");
  TRY(captured_path(source, validator));
  draft.note_stricter(
      "a test command runs on a fresh copy with no network, and must exit with 0 whatever it "
      "prints");
  if (config.number("pass_threshold", 1) < 1)
    draft.note_stricter(validator.text("key") + " passes only if all its tests do");
  Json check = running(source.filled(config.required_text("test_command")));
  check["counts"] = scoring == "all_or_nothing" ? "all" : "share";
  check["timeout"] =
      fmt::format("{}ms", config.integer("timeout_ms", 1, INT32_MAX).value_or(30000));
  return check;
}

Result<Json> check_for_presence(const PackCase& source, const Settings& validator, bool is_wanted) {
  const std::string path = TRY(captured_path(source, validator));
  return running(fmt::format("test {}-e {}", is_wanted ? "" : "! ", shell_quote("./" + path)));
}

Result<Json> check_for_layout(const PackCase& source, const Settings& validator, TaskDraft& draft) {
  const fs::path folder = TRY(captured_path(source, validator));
  const Settings config = validator.table("config");
  Strings tests{"test -d " + shell_quote("./" + folder.string())};
  for (const auto& [key, test] : {std::pair("required_files", "-e"),
                                  {"required_directories", "-d"},
                                  {"forbidden_files", "! -e"}}) {
    for (const std::string& name : config.texts(key)) {
      const std::string path = TRY(path_in_workspace(config, folder / name));
      tests.push_back(fmt::format("test {} {}", test, shell_quote("./" + path)));
    }
  }
  draft.note_stricter("a patch holds no empty folder and no build output, so neither is found");
  return running(join(tests, " &&\n"));
}

// As the task's own reader would have them, so that a bad pattern or schema refuses it now.
Result<AnswerRules> vetted_rules(const Json& rules, const Settings& validator) {
  const Place place = validator.place("expected_from");
  AnswerRules read =
      TRY(read_answer_rules(Settings({.values = rules, .places = {{"", place}}}), {}));
  TRY(vet_answer_rules(read));
  return read;
}

Result<Json> check_for_text(const PackCase& source, const Settings& validator, TaskDraft& draft) {
  Json check = TRY(answer_rules_for(source, validator));
  TRY(yaml_verdict(validator));
  const AnswerRules rules = TRY(vetted_rules(check, validator));
  const std::string target = validator.required_text("target");
  if (const std::optional<std::string> text = source.fixed_evidence(target)) {
    const bool holds = check_answer(rules, *text).at(0).holds;
    draft.note(fmt::format("{} compares two values of the pack, and so always {}",
                           validator.text("key"),
                           holds ? "passes" : "scores 0, without failing the trial"));
    check = running(holds ? "true" : "false");
    if (!holds) check["required"] = false;
    return check;
  }
  check["kind"] = "answer";
  if (!is_final_output(target)) check["file"] = TRY(captured_path(source, validator));
  draft.note_stricter(
      "a missing file or answer, or one that is not JSON, scores 0, where AgentClash leaves its "
      "dimension out of the mean");
  return check;
}

Result<Json> check_for_validator(const PackCase& source, const Settings& validator,
                                 TaskDraft& draft) {
  const std::string type = validator.required_text("type");
  const Settings config = validator.table("config");
  const std::string condition = type == "postcondition" ? config.text("condition") : "";
  if (type == "code_execution") return check_for_code(source, validator, draft);
  if (type == "directory_structure") return check_for_layout(source, validator, draft);
  if (type == "file_exists")
    return check_for_presence(source, validator, config.flag("must_exist", true));
  if (condition.ends_with("exists"))
    return check_for_presence(source, validator, condition == "exists");
  if (type == "file_content_match" && config.text("mode", "contains") != "contains")
    draft.note(validator.text("key") +
               " has `mode`, which AgentClash ignores too: it reads `match_mode`");
  if (is_text_validator(type)) return check_for_text(source, validator, draft);
  return cannot_honour(validator, "type", fmt::format("a validator of the type {}", type));
}

}  // namespace

Result<> add_validators(const PackCase& source, const Strings& scored, TaskDraft& draft) {
  for (const Settings& validator : source.spec.tables("validators")) {
    validator.allow_only({"key", "type", "target", "expected_from", "config"});
    const std::string key = validator.required_text("key");
    Result<Json> check = check_for_validator(source, validator, draft);
    TRY(yaml_verdict(validator));
    const bool is_scored = std::ranges::count(scored, key) > 0;
    if (!check && is_scored) return Failure(check.error());
    if (!check) {
      draft.note(
          fmt::format("{} is in no dimension, and is left out: {}", key, check.error().cause));
      continue;
    }
    (*check)["name"] = key;
    if (!is_scored) (*check)["required"] = false;
    draft.checks.push_back(std::move(*check));
    ++draft.conversion.counts["validators"];
  }
  return {};
}

}  // namespace proctor::agentclash
