#include "mine/draft.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/glob.hpp"
#include "base/unicode.hpp"
#include "mine/patterns.hpp"
#include "mine/recipe_parts.hpp"
#include "mine/restructuring.hpp"
#include "runner/definition.hpp"
#include "task/task_reader.hpp"

namespace proctor {
namespace {

// The files that the mutant changes, changed harmlessly, which fails tests that only hash them.
FileEdits harmless_rewrite(const Fix& fix) {
  FileEdits edits;
  for (const FileEdit& edit : fix.code) {
    if (!edit.after.exists()) continue;
    edits.push_back({.path = edit.path, .before = edit.after, .after = edit.after});
    edits.back().after.text += edit.path.ends_with(".py") ? "\n# End.\n" : "\n/* End. */\n";
  }
  return edits;
}

// Tables and lists that say nothing are left out.
Json without_blanks(const Json& table) {
  Json kept = Json::object();
  for (const auto& [key, value] : table.items()) {
    Json part = value.is_object() && key != "write" ? without_blanks(value) : value;
    const bool is_blank = part.is_string() ? part.get<std::string>().empty() : part.empty();
    if (!is_blank) kept[key] = std::move(part);
  }
  return kept;
}

std::string category_of(const TaskDraft& draft) {
  static const RE2 feature(R"((?i)^(\w+: )?(feat|add|support|implement|allow|introduce|new)\b)");
  if (draft.kind == TaskKind::fix)
    return has_match(draft.fix.message, feature) ? "feature" : "debugging";
  return draft.kind == TaskKind::refactor ? "refactoring" : "test-generation";
}

// Nothing where the runner's own conventions cover the commit's tests.
Result<Strings> test_paths_of(const TaskDraft& draft, const TestRecipe& recipe) {
  if (draft.roles.are_given || recipe.runner.empty()) return draft.roles.test_paths;
  Strings globs = TRY(load_runner(recipe.runner, {})).test_paths;
  const std::size_t usual = globs.size();
  for (const FileEdit& edit : draft.fix.tests) {
    for (const std::string& glob : draft.roles.test_paths) {
      if (glob_matches(glob, edit.path) && !any_glob_matches(globs, edit.path))
        globs.push_back(glob);
    }
  }
  return globs.size() > usual ? globs : Strings();
}

Json environment_of(const TestRecipe& recipe) {
  Json install = Json::array();
  for (const InstallStep& step : recipe.install) {
    install.push_back(
        without_blanks({{"run", step.run}, {"files", step.files}, {"write", step.write}}));
  }
  return {{"tools", recipe.tools},
          {"install", install},
          {"setup", recipe.setup},
          {"variables", recipe.variables}};
}

Json checks_of(const TaskDraft& draft, const TestRecipe& recipe, const Strings& set_aside,
               Duration timeout) {
  Json tests{
      {"kind", "tests"},
      {"name", "hidden"},
      {"folder", recipe.folder},
      {"set_aside", set_aside},
      {"timeout", fmt::format("{}s", std::chrono::ceil<std::chrono::seconds>(timeout).count())}};
  tests.update(recipe.runner.empty() ? Json{{"run", recipe.run}, {"report", recipe.report}}
                                     : Json{{"runner", recipe.runner}, {"args", recipe.args}});
  if (draft.kind == TaskKind::tests) {
    tests.update(
        {{"kind", "mutation"}, {"name", "regression"}, {"must_kill", Strings{undone_fix}}});
  } else {
    tests["inline"] = draft.fix.inline_tests;
    for (const FileEdit& edit : draft.fix.tests) {
      if (!edit.after.exists()) tests["remove"].push_back(edit.path);
    }
  }
  Json checks = Json::array({without_blanks(tests)});
  if (recipe.build) checks[0]["build"] = *recipe.build;
  if (draft.kind == TaskKind::refactor) {
    checks.push_back({{"kind", "structure"},
                      {"name", "shape"},
                      {"assert", restructuring_of(draft.fix).assertions}});
  }
  return checks;
}

// Relative where the two would be moved together.
std::string repository_as_seen_from(const TaskDraft& draft) {
  const fs::path pack = draft.folder.parent_path();
  const bool are_nested = is_within(pack, draft.repository) || is_within(draft.repository, pack);
  return are_nested ? draft.repository.lexically_relative(draft.folder) : draft.repository;
}

}  // namespace

Result<> TaskDraft::write_files(const fs::path& scratch) const {
  const auto write_patch = [&](const fs::path& name, const FileEdits& edits) -> Result<> {
    TRY(make_folders((folder / name).parent_path()));
    return write_file(folder / name, TRY(patch_of(edits, scratch)));
  };
  TRY(make_folders(folder));
  // The prompt is written last, from what the proof shows.
  TRY(write_file(folder / "prompt.md", id));
  if (kind == TaskKind::tests) {
    TRY(write_patch("plant.patch", fix.solution));
    TRY(write_patch(fmt::format("mutants/{}.patch", undone_fix), undone(fix.solution)));
    TRY(write_patch("rewrites/comment.patch", harmless_rewrite(fix)));
    return write_patch("solutions/reference.patch", fix.tests);
  }
  for (const FileEdit& edit : fix.tests) {
    if (edit.after.exists())
      TRY(write_version(folder / "hidden" / edit.path, hidden_version(fix, edit)));
  }
  return write_patch("solutions/reference.patch", fix.solution);
}

Result<> TaskDraft::write_settings(const TestRecipe& recipe, const Strings& set_aside,
                                   Duration timeout) const {
  const bool is_tests = kind == TaskKind::tests;
  const Strings test_paths = TRY(test_paths_of(*this, recipe));
  Strings tags{"mined"};
  if (!filter.cutoff.empty()) tags.push_back("after-" + filter.cutoff);
  const Json settings{
      {"format", task_format},
      {"id", id},
      {"category", category_of(*this)},
      {"language", recipe.language},
      {"tags", tags},
      {"origin",
       {{"commit", fix.commit.id},
        {"date", fix.commit.date},
        {"since", filter.since},
        {"cutoff", filter.cutoff}}},
      {"source",
       {{"git", repository_as_seen_from(*this)},
        {"commit", fix.parent_id()},
        {"patch", is_tests ? "plant.patch" : ""}}},
      {"environment", environment_of(recipe)},
      {"public",
       {{"test", recipe.public_test.empty() ? "" : in_folder(recipe.folder, recipe.public_test)}}},
      {"patch", {{"tests", is_tests ? "only" : ""}, {"test_paths", test_paths}}},
      {"check", checks_of(*this, recipe, set_aside, timeout)}};
  return write_file(folder / "task.toml", valid_utf8(readable_toml_text(without_blanks(settings))));
}

}  // namespace proctor
