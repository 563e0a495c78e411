#include "mine/recipe.hpp"

#include <fmt/format.h>

#include "mine/patterns.hpp"
#include "mine/recipe_parts.hpp"
#include "syntax/document.hpp"

namespace proctor {
namespace {

std::string language_label(const std::string& path) {
  static const std::map<Language, std::string> labels{{Language::python, "python"},
                                                      {Language::javascript, "javascript"},
                                                      {Language::typescript, "typescript"},
                                                      {Language::tsx, "typescript"},
                                                      {Language::go, "go"},
                                                      {Language::rust, "rust"},
                                                      {Language::c, "c"},
                                                      {Language::cpp, "cpp"}};
  const std::optional<Language> language = language_of(path);
  return language ? labels.at(*language) : "";
}

// The tests' language decides, since Python's tests may be of C.
std::string guess_language(const Project& project) {
  static const std::map<std::string, std::string> by_runner{
      {"pytest", "python"}, {"unittest", "python"}, {"go", "go"}, {"cargo", "rust"}};
  const Overrides& overrides = project.overrides;
  if (!overrides.language.empty()) return overrides.language;
  if (by_runner.contains(overrides.runner)) return by_runner.at(overrides.runner);
  std::map<std::string, int> votes;
  for (const FileEdit& edit : project.fix.code) votes[language_label(edit.path)] += 2;
  for (const FileEdit& edit : project.fix.tests) {
    // A linter's or a parser's fixtures are code in the language that it reads.
    static const RE2 data(R"((?i)fixture|(^|/)(test_?)?data/|snapshot)");
    if (!has_match(edit.path, data)) votes[language_label(edit.path)] += 3;
  }
  votes[""] = 0;
  return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

TestRecipes guess_recipes(const Project& project, const std::string& language) {
  if (language == "python") return python_recipes(project);
  if (language.ends_with("script")) return node_recipes(project);
  if (language == "go") return go_recipes(project);
  if (language == "rust") return rust_recipes(project);
  return language.empty() ? TestRecipes() : c_recipes(project);
}

void apply_overrides(const Project& project, TestRecipe& recipe) {
  const Overrides& overrides = project.overrides;
  if (overrides.folder) recipe.folder = *overrides.folder;
  if (overrides.setup) {
    recipe.install.clear();
    recipe.setup = *overrides.setup;
  }
  if (!overrides.runner.empty() && overrides.runner != recipe.runner) {
    recipe.runner = overrides.runner;
    recipe.args.clear();
    recipe.public_test.clear();
  }
  if (!overrides.args.empty()) recipe.args = overrides.args;
  if (!overrides.run.empty()) {
    recipe.runner.clear();
    recipe.build.reset();
    recipe.run = overrides.run;
    recipe.report = overrides.report;
    if (overrides.report.empty()) run_plain_command(project, overrides.run, recipe);
  }
  if (overrides.build) recipe.build = overrides.build;
  recipe.tools.insert(recipe.tools.begin(), overrides.tools.begin(), overrides.tools.end());
  for (const auto& [name, value] : overrides.variables) recipe.variables[name] = value;
}

}  // namespace

OrDropped<TestRecipes> recipes_for(const Project& project) {
  const Overrides& overrides = project.overrides;
  const std::string language = guess_language(project);
  TestRecipes recipes = guess_recipes(project, language);
  if (overrides.runner.empty() && overrides.run.empty()) {
    std::erase_if(recipes,
                  [](const TestRecipe& one) { return one.runner.empty() && one.run.empty(); });
    if (recipes.empty()) recipes = script_recipes(project);
  } else if (recipes.empty()) {
    recipes.emplace_back();
  }
  if (recipes.empty()) {
    return dropped(Drop::Reason::unknown_runner,
                   language.empty() ? "the commit changes no code in a known language"
                                    : fmt::format("none was found for its {}", language));
  }
  if (overrides.setup) recipes.resize(1);
  for (TestRecipe& recipe : recipes) {
    recipe.language = language;
    apply_overrides(project, recipe);
  }
  return recipes;
}

}  // namespace proctor
