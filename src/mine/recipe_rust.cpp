#include <fmt/format.h>

#include "base/glob.hpp"
#include "mine/patterns.hpp"
#include "mine/recipe_parts.hpp"
#include "syntax/paths.hpp"

namespace proctor {
namespace {

// Cargo reads no manifest whose targets are missing.
void write_stub_targets(const Fix& fix, const std::string& crate, InstallStep& step) {
  static const std::map<std::string, std::string> folders{
      {"bin", "src/bin"}, {"test", "tests"}, {"bench", "benches"}, {"example", "examples"}};
  const Json manifest = toml_in(fix.fixed, joined_path(crate, "Cargo.toml"));
  Strings programs{"src/main.rs", "build.rs", text_member(member(manifest, "package"), "build")};
  for (const auto& [kind, folder] : folders) {
    for (const Json& target : member(manifest, kind)) {
      const std::string stem = folder + "/" + text_member(target, "name");
      programs.insert(programs.end(),
                      {text_member(target, "path"), stem + ".rs", stem + "/main.rs"});
    }
  }
  const auto write = [&](const std::string& path, const char* text) {
    if (has_path(fix.fixed, joined_path(crate, path))) step.write[joined_path(crate, path)] = text;
  };
  for (const std::string& path : programs) write(path, "fn main() {}\n");
  write("src/lib.rs", "");
  write(text_member(member(manifest, "lib"), "path"), "");
}

InstallStep crates_step(const Project& project, const std::string& crate,
                        const std::string& options) {
  const Fix& fix = project.fix;
  std::string root = crate;
  for (const std::string& above :
       package_folders(project, joined_path(crate, "file"), {"Cargo.toml"})) {
    if (toml_in(fix.fixed, joined_path(above, "Cargo.toml")).contains("workspace")) root = above;
  }
  InstallStep step{
      .run = in_folder(
          crate, fmt::format("cargo fetch && {{ cargo build --tests{} || true; }}", options))};
  give_manifest(fix, joined_path(root, "Cargo.lock"), step);
  for (const std::string& path : fix.fixed.paths) {
    if (!lies_in(root, path) || file_name_of(path) != "Cargo.toml") continue;
    give_manifest(fix, path, step);
    write_stub_targets(fix, folder_of(path), step);
  }
  return step;
}

// Never the documentation's tests: they are part of the code, and so are the agent's to write.
Strings nearby_targets(const Project& project, const std::string& crate, const Json& manifest) {
  static const RE2 program(R"(^tests/([^/]+?)(?:/main)?\.rs$)");
  const Fix& fix = project.fix;
  if (project.whole_suite || manifest.contains("test")) return {"--tests"};
  const bool has_library =
      manifest.contains("lib") || has_path(fix.fixed, joined_path(crate, "src/lib.rs"));
  Strings targets{has_library ? "--lib" : "--bins"};
  for (const FileEdit& edit : fix.tests) {
    const std::string path = path_from(crate, edit.path);
    if (glob_matches("src/main.rs", path) || glob_matches("src/bin/**", path)) return {"--tests"};
    if (!path.starts_with("tests/") || !edit.after.exists()) continue;
    const std::string name = first_match(path, program);
    if (name.empty()) return {"--tests"};
    targets.push_back("--test=" + name);
  }
  return targets;
}

TestRecipe cargo_recipe(const Project& project, const std::string& crate, bool all_features) {
  const Json manifest = toml_in(project.fix.fixed, joined_path(crate, "Cargo.toml"));
  const std::string options = all_features ? " --all-features" : "";
  // The runner sets RUSTC_BOOTSTRAP, and a change in it would rebuild the dependencies.
  TestRecipe recipe{.folder = crate,
                    .tools = {"cargo"},
                    .variables = {{"CARGO_TARGET_DIR", "/deps/target"},
                                  {"CARGO_PROFILE_DEV_DEBUG", "0"},
                                  {"RUSTC_BOOTSTRAP", "1"},
                                  {"RUSTFLAGS", "--cap-lints=warn"}},
                    .runner = "cargo",
                    .args = nearby_targets(project, crate, manifest),
                    .public_test = "cargo test --offline" + options};
  if (all_features) recipe.args.emplace_back("--all-features");
  recipe.setup =
      in_folder(crate, fmt::format("cargo fetch && {{ cargo test --no-run {} || true; }}",
                                   shell_words(recipe.args)));
  if (json_line(manifest).contains("dependencies\":{\"")) {
    recipe.install.push_back(crates_step(project, crate, options));
    // Or Cargo would take the sources for older than the stubs that it built.
    recipe.setup = "find . -name '*.rs' -exec touch {} + && " + recipe.setup;
  }
  return recipe;
}

}  // namespace

TestRecipes rust_recipes(const Project& project) {
  const auto is_test_program = [](const std::string& path) { return path.ends_with(".rs"); };
  const std::string crate = package_folder(project, is_test_program, {"Cargo.toml"});
  if (!has_path(project.fix.fixed, joined_path(crate, "Cargo.toml"))) return {};
  const auto needs_a_feature = [](const FileEdit& edit) {
    static const RE2 gate(R"(cfg\(.*feature)");
    return edit.after.text.contains("#![cfg(feature") ||
           has_match(join(lines_only_in(edit.after.text, edit.before.text), "\n"), gate);
  };
  TestRecipes recipes{cargo_recipe(project, crate, false)};
  if (std::ranges::any_of(project.fix.tests, needs_a_feature)) {
    recipes.insert(recipes.begin(), cargo_recipe(project, crate, true));
  }
  return recipes;
}

}  // namespace proctor
