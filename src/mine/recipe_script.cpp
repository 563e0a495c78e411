#include <fmt/format.h>

#include "mine/patterns.hpp"
#include "mine/recipe_parts.hpp"
#include "syntax/paths.hpp"

namespace proctor {
namespace {

constexpr const char* plain_command_script = R"sh(mkdir /tmp/expected
(cd /workspace && for place in {}; do cp -R --parents "$place" /tmp/expected; done)
if ({}
) >/tmp/said 2>&1; then
  echo "ok - the command succeeds"
  echo '- expected, + actual' >/tmp/said
  diff -ru /tmp/expected /workspace | grep -v '^Only in ' >>/tmp/said && printf 'not '
  echo "ok - the output is as expected"
else
  echo "not ok - the command succeeds"
fi >"$PROCTOR_REPORT"
{{ echo '  ---'; sed -n '1,40p' /tmp/said | sed 's/^/    /'; echo '  ...'; }} >>"$PROCTOR_REPORT"
cat /tmp/said)sh";

// The highest folder of tests above each changed test, or else the file.
Strings places_of_tests(const Project& project) {
  Strings places;
  for (const FileEdit& edit : project.fix.tests) {
    if (!edit.after.exists()) continue;
    std::string place = edit.path;
    while (place.contains('/') && project.roles.is_test(folder_of(place) + "/any"))
      place = folder_of(place);
    places.push_back(place);
  }
  return each_once(std::move(places));
}

Strings test_commands(const Project& project, const std::string& folder) {
  static const RE2 target(R"((?m)^(test|check) *:)");
  static const RE2 takes_arguments(R"(\$\{?1)");
  constexpr std::size_t most_tried = 3;
  const Codebase& files = project.fix.fixed;
  Strings commands;
  Strings folders = places_of_tests(project);
  folders.insert(folders.begin(), folder);
  for (const std::string& place : folders) {
    const std::string from = place == folder ? "" : path_from(folder, place);
    const std::string goal =
        first_match(files.read(joined_path(place, "Makefile")).value_or(""), target);
    if (!goal.empty()) commands.push_back(in_folder(from, "make " + goal));
    for (const std::string& path : files.paths) {
      if (!path.ends_with(".sh") || folder_of(path) != place || !stem_of(path).contains("test") ||
          has_match(files.read(path).value_or(""), takes_arguments)) {
        continue;
      }
      commands.push_back(in_folder(from, "bash " + shell_words({std::string(file_name_of(path))})));
    }
  }
  commands.resize(std::min(commands.size(), most_tried));
  return commands;
}

}  // namespace

void run_plain_command(const Project& project, const std::string& command, TestRecipe& recipe) {
  const Strings places = places_of_tests(project);
  recipe.run = fmt::format(plain_command_script, shell_words(places), command);
  recipe.report = "tap";
  recipe.public_test = command;
}

TestRecipes script_recipes(const Project& project) {
  const std::string folder =
      package_folder(project, [](const std::string& /*path*/) { return true; }, {"Makefile"});
  TestRecipes recipes;
  for (const std::string& command : test_commands(project, folder)) {
    run_plain_command(project, command, recipes.emplace_back(TestRecipe{.folder = folder}));
  }
  return recipes;
}

}  // namespace proctor
