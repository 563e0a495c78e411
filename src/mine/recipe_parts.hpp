#pragma once

#include "mine/recipe.hpp"

// Each language's recipes, and what they share. A language gives none where it knows no way.
namespace proctor {

TestRecipes c_recipes(const Project& project);
TestRecipes go_recipes(const Project& project);
TestRecipes node_recipes(const Project& project);
TestRecipes python_recipes(const Project& project);
TestRecipes rust_recipes(const Project& project);
// A Makefile's test target, or a shell script among the tests.
TestRecipes script_recipes(const Project& project);

// Has the recipe run a command that writes no report. It passes if it exits with 0 and leaves the
// tests' files as they were, since some scripts rewrite their expected output and never fail.
void run_plain_command(const Project& project, const std::string& command, TestRecipe& recipe);

using PathTest = std::function<bool(const std::string&)>;

bool has_path(const Codebase& files, const std::string& path);
// From `folder`, which may be "" for the top.
std::string path_from(const std::string& folder, const std::string& path);
bool lies_in(const std::string& folder, const std::string& path);
// "cd FOLDER && COMMAND".
std::string in_folder(const std::string& folder, const std::string& command);
std::string shell_words(const Strings& words);

// The folders above `path` that hold one of the files, nearest first. Fixtures are no packages.
Strings package_folders(const Project& project, const std::string& path, const Strings& manifests);
// The changed file that says which package is meant: a test if there is one, or else code.
std::string anchor_of(const Project& project, const PathTest& is_test_program);
// The user's folder, or the nearest of those above the anchor, or else the top.
std::string package_folder(const Project& project, const PathTest& is_test_program,
                           const Strings& manifests);

// The test programs in `folder` that the commit changes, and those named after the code that it
// changes; from that folder. None stands for the whole suite.
Strings nearby_tests(const Project& project, const std::string& folder,
                     const PathTest& is_test_program);

// Gives the step a manifest as the fix has it, so that what the fix needs is installed.
void give_manifest(const Fix& fix, const std::string& path, InstallStep& step);

// Null if it is absent or malformed.
Json toml_in(const Codebase& files, const std::string& path);

}  // namespace proctor
