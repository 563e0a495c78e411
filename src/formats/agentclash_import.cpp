#include "formats/agentclash_import.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "formats/agentclash_judges.hpp"
#include "formats/agentclash_scorecard.hpp"
#include "formats/agentclash_validators.hpp"
#include "formats/agentclash_workplace.hpp"
#include "formats/yaml.hpp"
#include "task/task_reader.hpp"

namespace proctor::agentclash {
namespace {

// A key with no value counts as absent, except in a case's own data and in a schema.
void drop_empty_keys(Json& value) {
  if (value.is_array()) std::ranges::for_each(value, drop_empty_keys);
  if (!value.is_object()) return;
  for (auto entry = value.begin(); entry != value.end();) {
    const std::string& key = entry.key();
    if (key != "payload" && key != "value" && key != "schema") drop_empty_keys(*entry);
    entry = entry->is_null() ? value.erase(entry) : std::next(entry);
  }
}

// A dimension may be written as its key alone.
void spell_out_dimensions(Json& pack) {
  const Json& card = member(member(member(pack, "version"), "evaluation_spec"), "scorecard");
  if (!member(card, "dimensions").is_array()) return;
  for (Json& dimension : pack["version"]["evaluation_spec"]["scorecard"]["dimensions"]) {
    if (dimension.is_string()) dimension = {{"key", dimension}};
  }
}

Result<> refuse_other_kinds_of_pack(const Settings& pack, const Settings& item) {
  const Settings version = pack.table("version");
  if (item.has("user_simulator") || version.text("execution_mode") == "multi_turn")
    return cannot_honour(version, "execution_mode", "a simulated user (multi_turn)");
  if (pack.has("security"))
    return cannot_honour(pack, "security",
                         "a security policy, with its planted secrets and adversarial prompts");
  if (pack.text("modality") == "voice") return cannot_honour(pack, "modality", "a voice scenario");
  for (const Settings& holder : {pack, version}) {
    if (!member(holder.table("tools").values(), "custom").empty())
      return cannot_honour(holder, "tools", "custom tools, since each agent brings its own");
  }
  return {};
}

void note_other_keys(const Settings& table, std::string_view name, const Strings& used,
                     TaskDraft& draft) {
  Strings others;
  for (const auto& [key, value] : table.values().items()) {
    if (std::ranges::count(used, key) == 0 && !value.empty()) others.push_back(key);
  }
  if (!others.empty()) draft.note(fmt::format("left out of {}: {}", name, join(others, ", ")));
}

void note_what_is_left_out(const Settings& pack, const PackCase& source, const Settings& challenge,
                           TaskDraft& draft) {
  const Settings version = pack.table("version");
  note_other_keys(pack, "the pack", {"pack", "version", "challenges", "input_sets"}, draft);
  note_other_keys(
      version, "its version",
      {"number", "execution_mode", "sandbox", "tool_policy", "assets", "evaluation_spec"}, draft);
  note_other_keys(version.table("sandbox"), "its sandbox",
                  {"network_access", "network_allowlist", "env_vars", "additional_packages",
                   "sandbox_template_id"},
                  draft);
  note_other_keys(
      challenge, "the challenge",
      {"key", "title", "category", "difficulty", "instructions", "definition", "assets"}, draft);
  note_other_keys(source.item, "the case",
                  {"challenge_key", "case_key", "item_key", "payload", "inputs", "expectations",
                   "assets", "case_timeout_seconds"},
                  draft);
  const std::string mode =
      version.choice("execution_mode", {"native", "prompt_eval", "responses"}, "native");
  if (mode != "native")
    draft.note(
        fmt::format("an agent with its tools does the work, where {} calls a model alone", mode));
  if (version.has("tool_policy"))
    draft.note("tool_policy is not enforced: each agent brings its own tools");
  if (source.spec.has("metrics"))
    draft.note("`metrics` is left out: every trial records its time, tokens, cost and tool calls");
  if (source.spec.has("behavioral")) draft.note("`behavioral` is in no dimension, and is left out");
}

Result<Settings> challenge_of(const Settings& pack, const Settings& item) {
  const std::string key = item.required_text("challenge_key");
  Strings known;
  for (const Settings& challenge : pack.tables("challenges")) {
    if (known.emplace_back(challenge.text("key")) == key) return challenge;
  }
  return bad_input(item.place("challenge_key"), fmt::format("there is no challenge \"{}\"", key),
                   suggest(key, known));
}

Result<> add_checks(const PackCase& source, TaskDraft& draft) {
  source.spec.allow_only({"name", "version_number", "judge_mode", "post_execution_checks",
                          "validators", "metrics", "behavioral", "llm_judges", "runtime_limits",
                          "pricing", "scorecard"});
  const Scoring scoring = TRY(read_scoring(source.spec));
  draft.note_stricter(fmt::format(
      "a trial passes only if every scored validator does; `report --scorecard {}` gives the "
      "pack's own score and pass",
      scorecard_name));
  draft.note_stricter("a patch that breaks an integrity rule fails, and scores 0");
  TRY(add_validators(source, scoring.validators, draft));
  TRY(add_judges(source, scoring.judge_gates, draft));
  for (const std::string& remark : scoring.notes) draft.note(remark);
  if (std::ranges::any_of(draft.checks,
                          [](const Json& check) { return check.value("required", true); }))
    return {};
  return cannot_honour(
      source.spec, "scorecard",
      "a scorecard with no validator and no gate on an assertion, as nothing could fail a trial");
}

struct ListedCase {
  std::string id;
  std::string list;  // "cases", or its old spelling
  std::size_t set = 0;
  std::size_t index = 0;
};

std::vector<ListedCase> cases_in(const Settings& pack) {
  std::vector<ListedCase> cases;
  Strings sets;
  for (const Settings& set : pack.tables("input_sets")) {
    const std::string list = set.has("cases") ? "cases" : "items";
    std::size_t index = 0;
    for (const Settings& item : set.tables(list)) {
      const Json& key = member(item.values(), item.has("case_key") ? "case_key" : "item_key");
      const std::string own = key.is_null() ? std::to_string(index + 1) : as_text(key);
      cases.push_back({.id = item.text("challenge_key") + "." + own,
                       .list = list,
                       .set = sets.size(),
                       .index = index++});
    }
    sets.push_back(set.text("key"));
  }
  std::map<std::string, int> uses;
  for (const ListedCase& each : cases) ++uses[each.id];
  for (ListedCase& each : cases) {
    if (uses[each.id] > 1) each.id += "." + sets[each.set];
  }
  return cases;
}

Result<Conversion> convert_case(const Settings& pack, const ListedCase& listed,
                                const fs::path& folder) {
  const Settings set = pack.tables("input_sets").at(listed.set);
  const PackCase source{.spec = pack.table("version").table("evaluation_spec"),
                        .item = set.tables(listed.list).at(listed.index)};
  TRY(refuse_other_kinds_of_pack(pack, source.item));
  const Settings challenge = TRY(challenge_of(pack, source.item));
  TaskDraft draft;
  TRY(add_checks(source, draft));
  TRY(add_prompt_and_files(source, challenge, draft));
  Json task{
      {"format", task_format}, {"id", listed.id}, {"reference", false}, {"check", draft.checks}};
  task["tags"] = Json::array({"input-set:" + set.text("key")});
  task["environment"] = TRY(environment_for(pack.table("version"), draft));
  task["limits"] = limits_for(source, draft);
  for (const char* label : {"category", "difficulty"}) {
    if (challenge.has(label)) task[label] = challenge.text(label);
  }
  note_what_is_left_out(pack, source, challenge, draft);
  TRY(yaml_verdict(pack));
  draft.files["task.toml"] = readable_toml_text(task);
  for (const auto& [path, text] : draft.files) {
    TRY(make_folders((folder / path).parent_path()));
    TRY(write_file(folder / path, text));
  }
  return draft.conversion;
}

Json settings_of_pack(const Settings& pack) {
  const Settings about = pack.table("pack");
  return {{"name", about.required_text("slug")},
          {"version",
           std::to_string(pack.table("version").integer("number", 1, INT32_MAX).value_or(1))},
          {"description", trim(about.text("description", about.text("name")))}};
}

}  // namespace

Result<ImportAccount> import_pack(const fs::path& file, const fs::path& output) {
  if (is_folder(file)) {
    return bad_input(
        {.file = file}, "this is a folder",
        "give one pack's YAML file; each has its own scorecard, and becomes its own pack");
  }
  TomlDocument document = TRY(read_yaml_file(file));
  drop_empty_keys(document.values);
  spell_out_dimensions(document.values);
  Settings pack(document);
  if (!pack.has("pack") || !pack.has("challenges")) {
    return bad_input(
        {.file = file}, "this is not a challenge pack",
        "give a file with `pack`, `version`, `challenges` and `input_sets` at its top");
  }
  Json settings = settings_of_pack(pack);
  const std::vector<ListedCase> cases = cases_in(pack);
  if (cases.empty()) pack.reject("input_sets", "the pack has no cases", "add one to an input set");
  TRY(yaml_verdict(pack));

  ImportedPack imported = TRY(ImportedPack::begin(output));
  for (const ListedCase& listed : cases) {
    TRY(imported.add(listed.id,
                     [&](const fs::path& folder) { return convert_case(pack, listed, folder); }));
    // One case's mistake refuses no other.
    if (!pack.verdict()) pack = Settings(document);
  }
  // Without a scorecard, every case was refused.
  if (const auto scoring = read_scoring(pack.table("version").table("evaluation_spec")))
    settings["scorecard"][scorecard_name] = scoring->card;
  return imported.finish(std::move(settings));
}

}  // namespace proctor::agentclash
