#include "mine/fix.hpp"

#include "base/glob.hpp"
#include "base/installation.hpp"
#include "mine/patterns.hpp"
#include "runner/definition.hpp"
#include "syntax/inline_tests.hpp"
#include "syntax/paths.hpp"
#include "syntax/tests.hpp"

namespace proctor {
namespace {

Result<FileEdit> read_edit(const History& history, const TouchedFile& file) {
  FileEdit edit{
      .path = file.path, .before = {.mode = file.old_mode}, .after = {.mode = file.new_mode}};
  if (edit.before.exists()) edit.before.text = TRY(history.blob(file.old_blob));
  if (edit.after.exists()) edit.after.text = TRY(history.blob(file.new_blob));
  return edit;
}

// A merge's own subject says only which branch it took.
Result<std::string> whole_message(const History& history, const Commit& commit) {
  constexpr std::size_t most_merged = 8;
  if (!commit.is_merge() || !commit.message.starts_with("Merge ")) return commit.message;
  std::string message(trim(commit.message.substr(commit.subject().size())));
  std::vector<Commit> merged = TRY(history.merged_by(commit, most_merged));
  std::ranges::reverse(merged);
  for (const Commit& part : merged) message += "\n\n" + part.message;
  return std::string(trim(message));
}

// No agent could know what a new test is called, so the lines that build it are hidden with it.
bool registers_a_test(const FileEdit& edit, const Commit& commit, const FileRoles& roles) {
  if (!any_glob_matches({"**/CMakeLists.txt", "**/Makefile"}, edit.path)) return false;
  const std::set<std::string> names =
      names_in_text(join(lines_only_in(edit.after.text, edit.before.text), "\n"));
  return std::ranges::any_of(commit.files, [&](const TouchedFile& file) {
    return file.old_mode.empty() && roles.is_test(file.path) &&
           names.contains(std::string(stem_of(file.path)));
  });
}

bool is_only_layout(const FileEdit& edit) {
  const auto before = Document::parse(edit.path, edit.before.text);
  const auto after = Document::parse(edit.path, edit.after.text);
  // In Python, indentation is more than layout.
  return before && after && before->clean() && after->clean() &&
         before->language() != Language::python &&
         tokens_of(before->root()) == tokens_of(after->root());
}

// Gives the solution the file's new code with its old tests, and the tests the rest.
OrDropped<void> add_rust_file(FileEdit edit, Fix& fix) {
  if (edit.after.text.contains("#![cfg(test)]")) {
    fix.tests.push_back(std::move(edit));
    return {};
  }
  const InlineTests before = split_inline_tests(edit.before.text);
  const InlineTests after = split_inline_tests(edit.after.text);
  if (!lines_only_in(after.nested, before.nested).empty()) {
    return dropped(Drop::Reason::nested_tests, edit.path);
  }
  if (before.tests != after.tests) {
    const FileVersion whole = edit.after;
    edit.after.text = with_inline_tests_of(whole.text, edit.before.text);
    fix.tests.push_back({.path = edit.path, .before = edit.after, .after = whole});
    fix.inline_tests.push_back(edit.path);
  }
  if (edit.before == edit.after) return {};
  fix.solution.push_back(edit);
  fix.code.push_back(std::move(edit));
  return {};
}

Result<FileEdits> read_commit(const History& history, Fix& fix) {
  fix.message = TRY(whole_message(history, fix.commit));
  fix.parent = TRY(history.files_at(fix.parent_id()));
  fix.fixed = TRY(history.files_at(fix.commit.id));
  FileEdits edits;
  for (const TouchedFile& file : fix.commit.files) edits.push_back(TRY(read_edit(history, file)));
  return edits;
}

}  // namespace

std::string_view name_of(TaskKind kind) {
  constexpr std::array names{"fix", "refactor", "tests"};
  return names.at(std::to_underlying(kind));
}

Result<FileRoles> FileRoles::of(const Strings& test_paths) {
  if (!test_paths.empty()) return FileRoles{.test_paths = test_paths, .are_given = true};
  Strings globs{"testing/**",      "**/test.*[jt]s",  "**/*.test-d.ts", "**/__fixtures__/**",
                "**/test-data/**", "**/test_data/**", "**/*_test.rs",   "**/*_tests.rs",
                "**/test.c",       "**/tests.c",      "**/test.cpp",    "**/tests.cpp",
                "**/unittests/**"};
  for (const std::string& name : shipped_names("runners")) {
    std::ranges::copy(TRY(load_runner(name, {})).test_paths, std::back_inserter(globs));
  }
  return FileRoles{.test_paths = each_once(std::move(globs))};
}

bool FileRoles::is_test(std::string_view path) const { return any_glob_matches(test_paths, path); }

bool FileRoles::is_code(std::string_view path) const {
  static const RE2 beside_the_product(
      R"((^|/)(docs?|_?examples?|samples?|bench(es|marks?)?|\.[^/]+)/|(^|/)\.[^/]*$|)"
      R"(\.(config\.[cm]?[jt]s|d\.ts)$|(^|/)(setup|noxfile)\.py$)");
  return language_of(path) && !has_match(path, beside_the_product) && !is_test(path);
}

FileVersion hidden_version(const Fix& fix, const FileEdit& test) {
  if (std::ranges::count(fix.inline_tests, test.path) == 0) return test.after;
  return {.mode = test.after.mode, .text = split_inline_tests(test.after.text).tests};
}

OrDropped<Fix> take_apart(const History& history, const Commit& commit, const FileRoles& roles,
                          TaskKind kind) {
  if (commit.parents.empty()) return dropped(Drop::Reason::no_parent);
  Fix fix{.commit = commit};
  Result<FileEdits> edits = read_commit(history, fix);
  if (!edits) return dropped(Drop::Reason::unreadable, edits.error().cause);
  for (FileEdit& edit : *edits) {
    if (roles.is_test(edit.path) || registers_a_test(edit, commit, roles)) {
      fix.tests.push_back(std::move(edit));
    } else if (edit.path.ends_with(".rs") && roles.is_code(edit.path) && edit.after.exists()) {
      const OrDropped<void> added = add_rust_file(std::move(edit), fix);
      if (!added) return std::unexpected(added.error());
    } else {
      if (roles.is_code(edit.path)) fix.code.push_back(edit);
      fix.solution.push_back(std::move(edit));
    }
  }
  if (fix.tests.empty() && kind != TaskKind::refactor) return dropped(Drop::Reason::no_tests);
  if (fix.solution.empty()) return dropped(Drop::Reason::no_source);
  if (std::ranges::all_of(fix.solution, is_only_layout)) {
    return dropped(Drop::Reason::no_source, "only comments and layout do");
  }
  return fix;
}

}  // namespace proctor
