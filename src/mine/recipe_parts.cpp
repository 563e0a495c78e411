#include "mine/recipe_parts.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/toml.hpp"
#include "base/unicode.hpp"
#include "mine/patterns.hpp"
#include "syntax/paths.hpp"

namespace proctor {
namespace {

// "cart" for cart.py, test_cart.py and cart.spec.ts.
std::string tested_name(const std::string& path) {
  static const RE2 affixes(R"(^(tests?[_-])?_*|[_-](tests?|spec)$)");
  return with_matches_replaced(lower_case(stem_of(path)), affixes);
}

}  // namespace

bool has_path(const Codebase& files, const std::string& path) {
  return std::ranges::binary_search(files.paths, path);
}

std::string path_from(const std::string& folder, const std::string& path) {
  return folder.empty() ? path : fs::path(path).lexically_relative(folder).string();
}

bool lies_in(const std::string& folder, const std::string& path) {
  return folder.empty() || path.starts_with(folder + "/");
}

std::string in_folder(const std::string& folder, const std::string& command) {
  return folder.empty() ? command : fmt::format("cd {} && {}", shell_words({folder}), command);
}

std::string shell_words(const Strings& words) {
  static const RE2 plain(R"(^[\w@%+=:,./-]+$)");
  Strings quoted;
  for (const std::string& word : words) {
    quoted.push_back(has_match(word, plain) ? word : shell_quote(word));
  }
  return join(quoted, " ");
}

Strings package_folders(const Project& project, const std::string& path, const Strings& manifests) {
  Strings folders;
  for (std::string folder = path; !folder.empty();) {
    folder = folder_of(folder);
    const auto is_there = [&](const std::string& name) {
      const std::string file = joined_path(folder, name);
      return has_path(project.fix.fixed, file) && !project.roles.is_test(file);
    };
    if (std::ranges::any_of(manifests, is_there)) folders.push_back(folder);
  }
  return folders;
}

std::string anchor_of(const Project& project, const PathTest& is_test_program) {
  const Fix& fix = project.fix;
  if (project.overrides.folder) return joined_path(*project.overrides.folder, "file");
  for (const FileEdit& edit : fix.tests) {
    if (edit.after.exists() && is_test_program(edit.path)) return edit.path;
  }
  return (fix.code.empty() ? fix.solution : fix.code).at(0).path;
}

std::string package_folder(const Project& project, const PathTest& is_test_program,
                           const Strings& manifests) {
  const Strings folders = package_folders(project, anchor_of(project, is_test_program), manifests);
  return project.overrides.folder.value_or(folders.empty() ? "" : folders[0]);
}

Strings nearby_tests(const Project& project, const std::string& folder,
                     const PathTest& is_test_program) {
  constexpr std::size_t most_named_after_code = 4;
  Strings tests;
  for (const FileEdit& edit : project.fix.tests) {
    if (edit.after.exists() && lies_in(folder, edit.path) && is_test_program(edit.path)) {
      tests.push_back(path_from(folder, edit.path));
    }
  }
  if (project.whole_suite || tests.empty()) return {};
  std::set<std::string> names;
  for (const FileEdit& edit : project.fix.code) names.insert(tested_name(edit.path));
  const std::size_t most = tests.size() + most_named_after_code;
  for (const std::string& path : project.fix.fixed.paths) {
    if (tests.size() < most && lies_in(folder, path) && names.contains(tested_name(path)) &&
        project.roles.is_test(path) && is_test_program(path)) {
      tests.push_back(path_from(folder, path));
    }
  }
  return each_once(std::move(tests));
}

void give_manifest(const Fix& fix, const std::string& path, InstallStep& step) {
  constexpr std::size_t largest_written = 64 * kibibyte;
  const auto edit = std::ranges::find(fix.solution, path, &FileEdit::path);
  if (edit != fix.solution.end() && edit->after.exists() &&
      edit->after.text.size() <= largest_written) {
    step.write[path] = valid_utf8(edit->after.text);
  } else if (has_path(fix.parent, path)) {
    step.files.push_back(path);
  }
}

Json toml_in(const Codebase& files, const std::string& path) {
  const Result<TomlDocument> document = parse_toml(files.read(path).value_or(""), path);
  return document ? document->values : Json();
}

}  // namespace proctor
