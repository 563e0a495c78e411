#include <fmt/format.h>

#include "base/glob.hpp"
#include "mine/patterns.hpp"
#include "mine/python_requirements.hpp"
#include "mine/recipe_parts.hpp"
#include "syntax/paths.hpp"

namespace proctor {
namespace {

// Where each package is imported from: the tests' own, then those of the code that changes.
Strings import_roots(const Project& project, const Strings& packages) {
  Strings roots;
  for (const std::string& package : packages) {
    for (const char* name : {"src", "lib"}) {
      const std::string folder = joined_path(package, name);
      const auto is_module = [&](const std::string& path) {
        return lies_in(folder, path) && path.ends_with(".py");
      };
      if (std::ranges::any_of(project.fix.fixed.paths, is_module) &&
          !has_path(project.fix.fixed, folder + "/__init__.py")) {
        roots.push_back("/workspace/" + folder);
      }
    }
    roots.push_back(package.empty() ? "/workspace" : "/workspace/" + package);
  }
  return roots;
}

std::string python_project_name(const Codebase& files, const std::string& folder) {
  static const RE2 name(R"((?m)^\s*name\s*=\s*["']?([\w.-]+)["']?,?\s*$)");
  for (const char* file : {"pyproject.toml", "setup.cfg", "setup.py"}) {
    const std::string found = first_match(files.read(joined_path(folder, file)).value_or(""), name);
    if (!found.empty()) return distribution_name(found);
  }
  return {};
}

// Adds to `packages` the others of a monorepo that they need, and gives what must be installed.
Strings outside_requirements(const Project& project, Strings& packages) {
  static const RE2 named(R"(^\w+:(.*)/pyproject.toml:name *= *["']([\w.-]+))");
  std::map<std::string, std::string> siblings;
  const std::string lines =
      project.history.grep(project.fix.commit.id, {"-E", "^name *="}, {"*/pyproject.toml"});
  for (const std::string_view line : split(lines, '\n')) {
    std::string folder;
    std::string name;
    // An example or a fixture may have any name.
    if (RE2::PartialMatch(std::string(line), named, &folder, &name) &&
        project.roles.is_code(folder + "/any.py")) {
      siblings.emplace(distribution_name(name), folder);
    }
  }
  Strings outside;
  for (std::size_t i = 0; i < packages.size(); ++i) {
    for (const std::string& requirement :
         python_requirements(project.fix.fixed, packages[i], i == 0)) {
      const auto sibling = siblings.find(distribution_name(requirement));
      if (sibling == siblings.end()) {
        outside.push_back(requirement);
      } else if (std::ranges::count(packages, sibling->second) == 0) {
        packages.push_back(sibling->second);
      }
    }
  }
  return outside;
}

// The plug-ins without which pytest would refuse the project's own options.
void add_pytest(const Project& project, TestRecipe& recipe, Strings& requirements) {
  static const RE2 options(R"((?m)^addopts\s*=((?:.*)(?:\n[ \t]+.*)*))");
  static const RE2 workers(R"([\s"'](-n|--numprocesses))");
  std::string given;
  for (const char* file : {"pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"}) {
    given +=
        first_match(project.fix.fixed.read(joined_path(recipe.folder, file)).value_or(""), options);
  }
  requirements.emplace_back("pytest");
  if (given.contains("--cov")) {
    requirements.emplace_back("pytest-cov");
    recipe.args.emplace_back("--no-cov");
  }
  if (has_match(given, workers)) {
    requirements.emplace_back("pytest-xdist");
    recipe.args.emplace_back("-n0");
  }
}

}  // namespace

TestRecipes python_recipes(const Project& project) {
  const Strings manifests{"pyproject.toml", "setup.py", "setup.cfg"};
  const auto is_test_program = [&](const std::string& path) {
    return any_glob_matches({"**/test*.py", "**/*_test.py", "**/*_tests.py"}, path) ||
           (project.roles.are_given && path.ends_with(".py") && !path.ends_with("conftest.py"));
  };
  const std::string folder = package_folder(project, is_test_program, manifests);
  Strings packages{folder};
  for (const FileEdit& edit : project.fix.code) {
    const Strings above = package_folders(project, edit.path, manifests);
    if (!above.empty() && std::ranges::count(packages, above[0]) == 0) packages.push_back(above[0]);
  }
  // pytest runs unittest's tests too, and times each one.
  const bool is_pytest = project.overrides.runner != "unittest";
  Strings requirements = outside_requirements(project, packages);
  TestRecipe recipe{.folder = folder,
                    .variables = {{"PYTHONPATH", join(import_roots(project, packages), ":")}},
                    .runner = is_pytest ? "pytest" : "unittest",
                    .args = nearby_tests(project, folder, is_test_program),
                    .public_test = is_pytest ? "python3 -m pytest" : "python3 -m unittest"};
  Strings own_names;
  for (const std::string& package : packages)
    own_names.push_back(python_project_name(project.fix.fixed, package));
  std::erase(own_names, "");
  std::erase_if(requirements, [&](const std::string& requirement) {
    return std::ranges::count(own_names, distribution_name(requirement)) > 0;
  });
  if (is_pytest) add_pytest(project, recipe, requirements);
  if (!requirements.empty()) {
    std::string run = "python3 -m pip install " + shell_words(each_once(requirements));
    // A dependency may bring in a later release of the project, which has the fix.
    if (!own_names.empty()) {
      run += fmt::format(" && {{ python3 -m pip uninstall --yes {} || true; }}",
                         shell_words(own_names));
    }
    recipe.install.push_back({.run = run});
  }
  if (package_folders(project, joined_path(folder, "file"), manifests).empty()) return {recipe};

  // For a project that generates a file, builds an extension or reads its own metadata.
  TestRecipe installed = recipe;
  installed.setup = "python3 -m pip install";
  for (const std::string& package : packages) {
    installed.setup += " --editable " + shell_words({package.empty() ? "." : "./" + package});
  }
  return {recipe, installed};
}

}  // namespace proctor
