#include <fmt/format.h>

#include "mine/patterns.hpp"
#include "mine/recipe_parts.hpp"
#include "syntax/paths.hpp"

namespace proctor {
namespace {

// Compiles into the build cache without linking, and passes over what does not compile.
std::string go_warming(const std::string& packages) {
  return fmt::format("{{ go list -e -export -deps {} >/dev/null || true; }}", packages);
}

Strings go_imports(const Project& project, const std::string& folder) {
  static const RE2 quoted(R"re("([^"]+)")re");
  const std::string lines = project.history.grep(
      project.fix.commit.id, {"-h", "-E", R"(^(import |	)([A-Za-z0-9_.]+ )?"[A-Za-z0-9_./~-]+"$)"},
      {joined_path(folder, "*.go")});
  return each_once(every_match(lines, quoted));
}

// The same for most modules, so that it is compiled once for them all.
InstallStep standard_library_step(const Strings& imports) {
  std::string packages = "testing testing/internal/testdeps";
  if (std::ranges::count(imports, "net/http") > 0) packages += " net/http net/http/httptest";
  return {.run = go_warming(packages)};
}

InstallStep modules_step(const Fix& fix, const std::string& folder, const std::string& manifest,
                         const Strings& imports) {
  static const RE2 required(R"((?m)^(?:require)?\s+(\S+\.\S+) v\d)");
  static const RE2 replaced(R"(=> (\.\S*))");
  InstallStep step;
  Strings modules = every_match(manifest, replaced);
  modules.emplace_back(".");
  for (const std::string& module : modules) {
    for (const char* name : {"go.mod", "go.sum"}) {
      give_manifest(fix, joined_path(joined_path(folder, module), name), step);
    }
  }
  step.files = each_once(std::move(step.files));
  const Strings requirements = every_match(manifest, required);
  Strings outside;
  std::ranges::copy_if(imports, std::back_inserter(outside), [&](const std::string& path) {
    return std::ranges::any_of(requirements,
                               [&](const auto& module) { return lies_in(module, path + "/"); });
  });
  step.run =
      in_folder(folder, "go mod download && " + go_warming("testing " + shell_words(outside)));
  return step;
}

bool names_top_package(const Fix& fix, const std::string& path) {
  static const RE2 package(R"((?m)^package (\w+))");
  return std::ranges::any_of(fix.parent.paths, [&](const std::string& file) {
    if (file.contains('/') || !file.ends_with(".go")) return false;
    const std::string name = first_match(fix.parent.read(file).value_or(""), package);
    return path.ends_with("/" + name) || path.ends_with("-" + name);
  });
}

// Code from before modules imports its own packages by the path that it was published under.
std::string guess_module_path(const Fix& fix, const Strings& imports) {
  static const RE2 hosted(R"(^([^/]+\.[^/]+/[^/]+/[^/]+)(?:/|$))");
  for (const std::string& path : imports) {
    const std::string module = first_match(path, hosted);
    if (module.empty()) continue;
    const auto is_in_it = [&](const std::string& file) {
      return lies_in(path_from(module, path), file);
    };
    if (path == module ? names_top_package(fix, path)
                       : std::ranges::any_of(fix.parent.paths, is_in_it)) {
      return module;
    }
  }
  return "example.com/project";
}

Strings nearby_packages(const Project& project, const std::string& folder) {
  const Fix& fix = project.fix;
  std::set<std::string> tested;
  for (const std::string& path : fix.fixed.paths) {
    if (path.ends_with("_test.go")) tested.insert(folder_of(path));
  }
  Strings packages;
  for (const FileEdits* edits : {&fix.tests, &fix.code}) {
    for (const FileEdit& edit : *edits) {
      const Strings modules = package_folders(project, edit.path, {"go.mod"});
      if (!lies_in(folder, edit.path) || (!modules.empty() && modules[0] != folder)) continue;
      const std::string package = folder_of(edit.path.substr(0, edit.path.find("testdata/")) + "x");
      if (!tested.contains(package)) continue;
      packages.push_back(package == folder ? "." : "./" + path_from(folder, package));
    }
  }
  return project.whole_suite || packages.empty() ? Strings{"./..."}
                                                 : each_once(std::move(packages));
}

}  // namespace

TestRecipes go_recipes(const Project& project) {
  const auto is_test_program = [](const std::string& path) { return path.ends_with("_test.go"); };
  const std::string folder = package_folder(project, is_test_program, {"go.mod"});
  const Strings imports = go_imports(project, folder);
  const Strings packages = nearby_packages(project, folder);
  // Each release of vet refuses code that the last one took.
  TestRecipe recipe{.folder = folder,
                    .tools = {"go"},
                    .install = {standard_library_step(imports)},
                    .setup = "go mod download",
                    .runner = "go",
                    .args = {"-vet=off"},
                    .public_test = "go test -vet=off ./..."};
  recipe.args.insert(recipe.args.end(), packages.begin(), packages.end());
  const std::string manifest = project.fix.fixed.read(joined_path(folder, "go.mod")).value_or("");
  if (manifest.empty()) {
    recipe.setup =
        fmt::format("go mod init {} && go mod tidy -e", guess_module_path(project.fix, imports));
  } else if (manifest.contains("require")) {
    recipe.install.push_back(modules_step(project.fix, folder, manifest, imports));
  }
  recipe.setup =
      in_folder(folder, recipe.setup + " && " + go_warming("-test " + shell_words(packages)));
  return {recipe};
}

}  // namespace proctor
