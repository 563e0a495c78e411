#include "formats/agentclash_workplace.hpp"

#include <fmt/format.h>

#include "base/files.hpp"

namespace proctor::agentclash {
namespace {

constexpr const char* case_file = "agentclash/case.json";

Result<> add_workspace_files(const std::vector<Settings>& files, TaskDraft& draft) {
  for (const Settings& file : files) {
    const std::string path = "repo/" + TRY(path_in_workspace(file, file.required_text("path")));
    const auto clashes = [&](const auto& other) {
      return other.first != path && (is_within(other.first, path) || is_within(path, other.first));
    };
    if (path == "repo/." || std::ranges::any_of(draft.files, clashes))
      return bad_input(file.place("path"), "this path names a file and a folder", "mend it");
    draft.files[path] = file.text("content");
  }
  return {};
}

Result<> expect_no_stored_assets(const Settings& holder, TaskDraft& draft) {
  for (const Settings& asset : holder.tables("assets")) {
    if (asset.has("artifact_id"))
      return cannot_honour(asset, "artifact_id", "an asset that is stored on AgentClash's server");
    draft.note(fmt::format("the asset {} has no contents in the pack; put it in repo/",
                           asset.text("path")));
  }
  return {};
}

Result<Json> variables_for(const Settings& sandbox) {
  const Settings given = sandbox.table("env_vars");
  Json variables = Json::object();
  for (const auto& [name, value] : given.values().items()) {
    if (as_text(value).contains("${secrets."))
      return cannot_honour(given, name, "a secret of an AgentClash workspace, in " + name);
    variables[name] = as_text(value);
  }
  return variables;
}

}  // namespace

Result<> add_prompt_and_files(const PackCase& source, const Settings& challenge, TaskDraft& draft) {
  TRY(expect_no_stored_assets(challenge, draft));
  TRY(expect_no_stored_assets(source.item, draft));
  const std::string file = std::string("repo/") + case_file;
  draft.files[file] = "";
  const Settings payload = source.item.table("payload");
  TRY(add_workspace_files(payload.tables("workspace_files"), draft));
  Json given = Json::object();
  for (const auto& [key, value] : payload.values().items()) {
    if (key != "workspace_files") given["payload"][key] = value;
  }
  for (const Settings& input : source.item.tables("inputs")) {
    if (input.text("kind") == "workspace") {
      TRY(add_workspace_files(input.tables("value"), draft));
    } else {
      given["inputs"].push_back(input.values());
    }
  }
  Json definition = challenge.table("definition").values();
  const std::string instructions =
      challenge.text("instructions", text_member(definition, "instructions"));
  definition.erase("instructions");
  if (!definition.empty()) given["definition"] = definition;

  draft.files[file] = json_document(given);
  std::string& prompt = draft.files["prompt.md"] =
      fmt::format("# {}\n\n{}\n", challenge.text("title", challenge.text("key")),
                  trim(source.filled(instructions)));
  if (!given.empty()) {
    prompt += fmt::format("\n## The case\n\nThis is also in `{}`.\n\n```json\n{}```\n", case_file,
                          json_document(given));
  }
  if (instructions.contains("submit "))
    prompt += "\nTo submit something means to give it as your final answer.\n";
  return {};
}

Result<Json> environment_for(const Settings& version, TaskDraft& draft) {
  TRY(expect_no_stored_assets(version, draft));
  const Settings sandbox = version.table("sandbox");
  Json environment{{"network", "none"}, {"variables", TRY(variables_for(sandbox))}};
  if (sandbox.flag("network_access", false)) {
    const Strings hosts = sandbox.texts("network_allowlist");
    environment["network"] = hosts.empty() ? Json("open") : Json(hosts);
  }
  if (Strings packages = sandbox.texts("additional_packages"); !packages.empty()) {
    if (std::ranges::count(packages, "python3") == 0) packages.emplace_back("python3");
    environment["debian"] = {{"suite", "bookworm"}, {"packages", packages}};
  }
  draft.note(fmt::format(
      "it runs on {}, in place of AgentClash's sandbox{}",
      environment.contains("debian") ? "Debian 12 with Python and the pack's packages"
                                     : "this machine's own tools",
      sandbox.has("sandbox_template_id") ? " " + sandbox.text("sandbox_template_id") : ""));
  return environment;
}

Json limits_for(const PackCase& source, TaskDraft& draft) {
  const Settings given = source.spec.table("runtime_limits");
  given.allow_only({"max_duration_ms", "max_total_tokens", "max_cost_usd", "max_iterations"});
  Json limits = Json::object();
  if (const auto time = given.integer("max_duration_ms", 1, INT32_MAX))
    limits["timeout"] =
        *time % 1000 == 0 ? fmt::format("{}s", *time / 1000) : fmt::format("{}ms", *time);
  if (const auto time = source.item.integer("case_timeout_seconds", 0, INT32_MAX); time > 0)
    limits["timeout"] = fmt::format("{}s", time.value_or(0));
  if (const auto turns = given.integer("max_iterations", 1, 1'000'000)) limits["turns"] = *turns;
  if (const auto tokens = given.integer("max_total_tokens", 1, INT64_MAX)) {
    limits["tokens"] = *tokens;
    draft.note_stricter(fmt::format(
        "the limit of {} tokens counts a client's own prompt, and cached tokens too", *tokens));
  }
  if (given.has("max_cost_usd")) limits["cost"] = given.number("max_cost_usd", 0);
  if (source.spec.has("pricing") || given.has("max_cost_usd"))
    draft.note("costs come from --prices, and not from the pack's `pricing`");
  return limits;
}

}  // namespace proctor::agentclash
