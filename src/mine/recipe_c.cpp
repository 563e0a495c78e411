#include <fmt/format.h>

#include "mine/patterns.hpp"
#include "mine/recipe_parts.hpp"
#include "syntax/paths.hpp"

namespace proctor {
namespace {

// -w, since each compiler has new warnings and projects make them errors. ccache, since a check
// lays unchanged tests down afresh.
constexpr const char* cmake_setup = R"sh(command -v ninja >/dev/null && export CMAKE_GENERATOR=Ninja
command -v ccache >/dev/null && export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
cmake -S {} -B "$PROCTOR_BUILD" -DCMAKE_C_FLAGS=-w -DCMAKE_CXX_FLAGS=-w -DCMAKE_POLICY_VERSION_MINIMUM=3.5 {} || exit
cmake --build "$PROCTOR_BUILD" || true)sh";

bool is_c_program(const std::string& path) {
  static const RE2 program(R"(\.(c|cc|cpp|cxx)$)");
  return has_match(path, program);
}

std::string changed_test_text(const Fix& fix) {
  std::string text;
  for (const FileEdit& edit : fix.tests) text += edit.after.text;
  return text;
}

// The nearest CMakeLists.txt that is a project of its own.
std::optional<std::string> cmake_folder(const Project& project) {
  static const RE2 declares(R"((?im)^\s*project\s*\()");
  if (project.overrides.folder) return project.overrides.folder;
  for (const std::string& folder :
       package_folders(project, anchor_of(project, is_c_program), {"CMakeLists.txt"})) {
    if (has_match(project.fix.fixed.read(joined_path(folder, "CMakeLists.txt")).value_or(""),
                  declares)) {
      return folder;
    }
  }
  return std::nullopt;
}

std::optional<TestRecipe> cmake_recipe(const Project& project, const std::string& folder) {
  static const RE2 option(
      R"((?i)option\s*\(\s*(\w*(?:build|enable|with)\w*_test(?:s|ing)?|\w+_tests?)\s)");
  const std::string lists = project.history.grep(
      project.fix.commit.id, {"-h", "-i", "-E", "add_test|discover_tests|option *\\("},
      {joined_path(folder, "*CMakeLists.txt"), joined_path(folder, "*.cmake")});
  std::string runner = project.overrides.runner;
  if (runner.empty() && changed_test_text(project.fix).contains("gtest/") &&
      !lists.contains("gtest_discover")) {
    runner = "gtest";
  }
  if (runner.empty() &&
      (lower_case(lists).contains("add_test") || lists.contains("discover_tests"))) {
    runner = "ctest";
  }
  if (runner.empty() || !has_path(project.fix.fixed, joined_path(folder, "CMakeLists.txt")))
    return std::nullopt;
  Strings options;
  for (const std::string& name : each_once(every_match(lists, option)))
    options.push_back("-D" + name + "=ON");
  // The ctest runner watches only programs with "test" in their path.
  return TestRecipe{
      .folder = folder,
      .tools = {"cmake"},
      .setup = fmt::format(cmake_setup, shell_words({folder.empty() ? "." : folder}),
                           shell_words(options)),
      .variables = {{"PROCTOR_BUILD", "/deps/test-build"}, {"CCACHE_DIR", "/deps/ccache"}},
      .build = R"(cmake -S . -B "$PROCTOR_BUILD" && cmake --build "$PROCTOR_BUILD")",
      .runner = runner,
      .public_test = "cmake --build /deps/test-build && ctest --test-dir /deps/test-build"};
}

// doctest and Catch2 are one header, so a few files of tests can be compiled without the rest.
std::optional<TestRecipe> single_header_recipe(const Project& project, const std::string& folder) {
  static const RE2 included(R"(#\s*include\s*[<"]((?:\w+/)*(?:doctest|catch)\.h(?:pp)?)[>"])");
  const Fix& fix = project.fix;
  const std::string text = changed_test_text(fix);
  const std::string header = first_match(text, included);
  const auto has_cases = [&](const std::string& path) {
    return is_c_program(path) && fix.fixed.read(path).value_or("").contains("TEST_CASE");
  };
  Project narrow = project;
  narrow.whole_suite = false;
  const Strings tests = nearby_tests(narrow, folder, has_cases);
  if (header.empty() || tests.empty()) return std::nullopt;
  Strings flags{"-std=c++17", "-w", "-I.", "-Iinclude", "-Isrc"};
  Strings sources = tests;
  for (const std::string& path : fix.fixed.paths) {
    if (!lies_in(folder, path)) continue;
    const std::string own = path_from(folder, path);
    if (own.ends_with("/" + header))
      flags.push_back("-I" + own.substr(0, own.size() - header.size() - 1));
    if (own.starts_with("src/") && is_c_program(own) && project.roles.is_code(path) &&
        stem_of(own) != "main") {
      sources.push_back(own);
    }
  }
  const std::string compile = "c++ " + shell_words(flags);
  const bool is_doctest = header.contains("doctest");
  const char* main_macro = is_doctest ? "DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN" : "CATCH_CONFIG_MAIN";
  const std::string to_report = is_doctest ? "-r=junit -o=" : "-r junit -o ";
  TestRecipe recipe{.folder = folder,
                    .run = "/tmp/tests " + to_report + R"("$PROCTOR_REPORT")",
                    .report = "junit"};
  if (!text.contains(main_macro)) {
    recipe.install.push_back(
        {.run = in_folder(folder,
                          fmt::format("echo '#include <{}>' | {} -D{} -x c++ -c - -o /deps/main.o",
                                      header, compile, main_macro))});
    std::ranges::copy_if(
        fix.parent.paths, std::back_inserter(recipe.install[0].files),
        [&](const std::string& path) { return ("/" + path).ends_with("/" + header); });
    sources.emplace_back("/deps/main.o");
  }
  recipe.build = fmt::format("{} {} -pthread -o /tmp/tests", compile, shell_words(sources));
  const Strings rest(sources.begin() + std::ssize(tests), sources.end());
  recipe.public_test = fmt::format("{} TEST_FILE {} -pthread -o /tmp/tests && /tmp/tests", compile,
                                   shell_words(rest));
  return recipe;
}

}  // namespace

TestRecipes c_recipes(const Project& project) {
  const std::optional<std::string> folder = cmake_folder(project);
  const std::optional<TestRecipe> whole = folder ? cmake_recipe(project, *folder) : std::nullopt;
  const bool is_guessed = project.overrides.runner.empty() && project.overrides.run.empty();
  TestRecipes recipes;
  if (is_guessed && !(project.whole_suite && whole)) {
    if (auto direct = single_header_recipe(project, folder.value_or("")))
      recipes.push_back(std::move(*direct));
  }
  if (whole && project.overrides.run.empty()) recipes.push_back(*whole);
  if (is_guessed) std::ranges::move(script_recipes(project), std::back_inserter(recipes));
  return recipes;
}

}  // namespace proctor
