#include <fmt/format.h>

#include "base/glob.hpp"
#include "mine/patterns.hpp"
#include "mine/recipe_parts.hpp"
#include "syntax/paths.hpp"
#include "syntax/shell.hpp"

namespace proctor {
namespace {

struct NodeRunner {
  std::string name;
  std::string command;
  Strings args;  // no coverage, and room for a busy machine
};

const std::vector<NodeRunner>& node_runners() {
  static const std::vector<NodeRunner> runners{
      {.name = "vitest",
       .command = "npx vitest run",
       .args = {"--coverage.enabled=false", "--testTimeout=30000"}},
      {.name = "jest", .command = "npx jest", .args = {"--coverage=false", "--testTimeout=30000"}},
      {.name = "mocha", .command = "npx mocha", .args = {"--exit", "--timeout=30000"}},
      {.name = "ava", .command = "npx ava", .args = {"--timeout=2m"}},
      {.name = "tape", .command = "npx tape"},
      {.name = "node", .command = "node --test"}};
  return runners;
}

// How a package's own scripts call its runner.
struct RunnerCall {
  std::string runner;
  Strings options;  // those that load or find the tests
  Strings suite;
};

Json package_json(const Fix& fix, const std::string& folder) {
  return parse_json(fix.fixed.read(joined_path(folder, "package.json")).value_or(""))
      .value_or(Json());
}

RunnerCall read_call(std::string runner, std::span<const std::string> words) {
  static const RE2 kept_with_value(
      R"(^(-r|-u|--(require|import|loader|experimental-loader|ui|config|file|extension|conditions|project))$)");
  static const RE2 dropped_with_value(
      R"(^(-[RtsgOj]|--(reporter|reporter-options?|test-reporter|timeout|slow|grep|jobs|maxWorkers))$)");
  static const RE2 kept(
      R"(^--(recursive|experimental-(strip|transform|vm|test-module).*|expose-.*|(require|import|loader|ui|config)=.*)$)");
  RunnerCall call{.runner = std::move(runner)};
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (has_match(words[i], kept_with_value) && i + 1 < words.size()) {
      call.options.insert(call.options.end(), {words[i], words[i + 1]});
      ++i;
    } else if (has_match(words[i], dropped_with_value)) {
      ++i;
    } else if (has_match(words[i], kept)) {
      call.options.push_back(words[i]);
    } else if (!words[i].starts_with('-') && words[i] != "run") {
      call.suite.push_back(words[i]);
    }
  }
  return call;
}

std::optional<RunnerCall> call_in_script(const std::string& script) {
  static const RE2 program(R"((?:^|/)_?(vitest|jest|mocha|ava|tape)(?:\.js)?$)");
  for (const ShellCommand& command : split_shell_script(script)) {
    const std::span<const std::string> words = command.words;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const bool is_node = words[i] == "node" && std::ranges::count(words, "--test") > 0;
      const std::string runner = is_node ? "node" : first_match(words[i], program);
      if (!runner.empty()) return read_call(runner, words.subspan(i + 1));
    }
  }
  return std::nullopt;
}

std::optional<RunnerCall> call_in_package(const Json& package) {
  const Json& scripts = member(package, "scripts");
  if (auto call = call_in_script(text_member(scripts, "test"))) return call;
  for (const auto& [name, script] : scripts.items()) {
    if (!name.contains("test") && !name.contains("unit")) continue;
    if (auto call = call_in_script(text_member(scripts, name))) return call;
  }
  for (const NodeRunner& runner : node_runners()) {
    if (member(package, "devDependencies").contains(runner.name) && runner.name != "node") {
      return RunnerCall{.runner = runner.name};
    }
  }
  return std::nullopt;
}

// The nearest package that says how its tests run, or else the test's own import.
RunnerCall find_runner_call(const Project& project, const std::string& anchor,
                            std::string& folder) {
  static const RE2 imported(R"(["'](node|vitest|ava|tape)(?::test)?["'])");
  const Strings folders = package_folders(project, anchor, {"package.json"});
  folder = project.overrides.folder.value_or(folders.empty() ? "" : folders[0]);
  for (const std::string& above : folders) {
    std::optional<RunnerCall> call = call_in_package(package_json(project.fix, above));
    const std::string& wanted = project.overrides.runner;
    if (!call || (!wanted.empty() && call->runner != wanted)) continue;
    if (project.overrides.folder && above != folder) return {.runner = call->runner};
    folder = above;
    return *call;
  }
  if (!project.overrides.runner.empty()) return {.runner = project.overrides.runner};
  return {.runner = first_match(project.fix.fixed.read(anchor).value_or(""), imported)};
}

// Most of an install's time goes on tools that no test needs.
Json lean_manifest(const Json& package) {
  static const RE2 other_tool(
      R"(eslint|prettier|(^|[/-])(xo|tsd|standard|neostandard|semistandard|jshint|tslint|oxlint|biome|)"
      R"(husky|nyc|c8|istanbul|coveralls|codecov|typedoc|jsdoc|np|knip|publint|benchmark|tinybench|)"
      R"(webpack|rollup|browserify|terser|uglify-js|tsup|tsdown|gulp|grunt|karma|puppeteer|playwright|)"
      R"(vitepress|ts-scripts|release-it|npmignore|auto-changelog|eclint)($|[/-])|lint-staged|)"
      R"(commitlint|markdownlint|size-limit|semantic-release|changesets|arethetypeswrong|@vitest/(coverage|ui))");
  Json lean{{"private", true}};
  for (const char* key : {"dependencies", "optionalDependencies", "overrides"}) {
    if (package.contains(key)) lean[key] = package[key];
  }
  for (const auto& [name, version] : member(package, "devDependencies").items()) {
    if (!has_match(name, other_tool)) lean["devDependencies"][name] = version;
  }
  return lean;
}

std::string pnpm_version(const Fix& fix, const std::string& root) {
  static const RE2 named(R"(^pnpm@([\d.]+))");
  static const RE2 format(R"(^lockfileVersion: '?(\d+))");
  std::string version = first_match(text_member(package_json(fix, root), "packageManager"), named);
  const std::string lock =
      first_match(fix.fixed.read(joined_path(root, "pnpm-lock.yaml")).value_or(""), format);
  if (!version.empty()) return version;
  if (lock == "5") return "7";
  return lock == "6" ? "8" : "9";
}

// With no lockfile, versions are those of the commit's year, so that the year's tasks share them.
std::string npm_install(const Fix& fix, const std::string& root) {
  std::string install = "npm install --ignore-scripts --legacy-peer-deps --no-audit --no-fund";
  if (has_path(fix.parent, joined_path(root, "package-lock.json"))) return install;
  return fmt::format(
      "{{ {0} --no-package-lock --before={1}-12-31T23:59:59Z || {0} --no-package-lock; }}", install,
      fix.commit.date.substr(0, 4));
}

InstallStep lean_install(const Fix& fix, const std::string& root, const Json& lean) {
  InstallStep step{.run = in_folder(root, npm_install(fix, root)),
                   .write = {{joined_path(root, "package.json"), json_document(lean)}}};
  for (const char* name : {"package-lock.json", "yarn.lock", ".npmrc"}) {
    if (has_path(fix.parent, joined_path(root, name)))
      step.files.push_back(joined_path(root, name));
  }
  return step;
}

InstallStep full_install(const Project& project, const std::string& root) {
  static const Strings manifests{
      "**/package.json", "package-lock.json", "yarn.lock",     "pnpm-*.yaml",     ".npmrc",
      ".yarnrc*",        "patches/**",        ".yarn/*/*.*js", ".yarn/patches/**"};
  const Fix& fix = project.fix;
  InstallStep step{.run = npm_install(fix, root)};
  if (has_path(fix.parent, joined_path(root, "pnpm-lock.yaml"))) {
    step.run = fmt::format("npx --yes pnpm@{} install --ignore-scripts --no-frozen-lockfile",
                           pnpm_version(fix, root));
  } else if (has_path(fix.parent, joined_path(root, "yarn.lock"))) {
    step.run = has_path(fix.parent, joined_path(root, ".yarnrc.yml"))
                   ? "YARN_NODE_LINKER=node-modules npx --yes --package=@yarnpkg/cli-dist yarn "
                     "install --mode=skip-build"
                   : "npx --yes yarn@1 install --ignore-scripts --ignore-engines";
  }
  step.run = in_folder(root, step.run);
  for (const std::string& path : fix.fixed.paths) {
    if (lies_in(root, path) && any_glob_matches(manifests, path_from(root, path)) &&
        !project.roles.is_test(path)) {
      give_manifest(fix, path, step);
    }
  }
  return step;
}

std::optional<std::string> node_workspace_root(const Project& project, const std::string& folder) {
  for (const std::string& above :
       package_folders(project, joined_path(folder, "file"), {"package.json"})) {
    if (package_json(project.fix, above).contains("workspaces") ||
        has_path(project.fix.fixed, joined_path(above, "pnpm-workspace.yaml"))) {
      return above;
    }
  }
  return std::nullopt;
}

void add_runner(const Project& project, const RunnerCall& call, const Strings& tests,
                TestRecipe& recipe) {
  const auto runner = std::ranges::find(node_runners(), call.runner, &NodeRunner::name);
  if (runner == node_runners().end()) return;
  Strings own = call.options;
  own.insert(own.end(), call.suite.begin(), call.suite.end());
  recipe.runner = runner->name;
  recipe.public_test = trim(runner->command + " " + shell_words(own));
  recipe.args = runner->args;
  recipe.args.insert(recipe.args.end(), call.options.begin(), call.options.end());
  if (!tests.empty()) {
    recipe.args.insert(recipe.args.end(), tests.begin(), tests.end());
    return;
  }
  // No shell stands between a check and its runner, and Node 20 expands no glob.
  for (const std::string& part : call.suite) {
    if (runner->name != "node" || !part.contains('*')) {
      recipe.args.push_back(part);
      continue;
    }
    for (const std::string& path : project.fix.fixed.paths) {
      if (glob_matches(joined_path(recipe.folder, part), path)) {
        recipe.args.push_back(path_from(recipe.folder, path));
      }
    }
  }
}

}  // namespace

TestRecipes node_recipes(const Project& project) {
  const Fix& fix = project.fix;
  const auto is_test_program = [&](const std::string& path) {
    static const RE2 script(R"(\.[cm]?[jt]sx?$)");
    static const RE2 support(R"((?i)fixtures?(__)?/|__mocks__|[.-]d\.ts$)");
    static const RE2 declares(R"(\b(it|test|tape|describe|suite)(\.\w+)*[(`])");
    return has_match(path, script) && !has_match(path, support) &&
           has_match(fix.fixed.read(path).value_or(""), declares);
  };
  TestRecipe recipe{.tools = {"node"}};
  const RunnerCall call =
      find_runner_call(project, anchor_of(project, is_test_program), recipe.folder);
  const std::string& folder = recipe.folder;
  add_runner(project, call, nearby_tests(project, folder, is_test_program), recipe);
  const Json package = package_json(fix, folder);
  if (package.is_null()) return {recipe};
  if (text_member(member(package, "scripts"), "test").contains("--experimental-vm-modules")) {
    recipe.variables["NODE_OPTIONS"] = "--experimental-vm-modules";
    std::erase(recipe.args, "--experimental-vm-modules");
  }

  const std::optional<std::string> workspace = node_workspace_root(project, folder);
  const std::string root = workspace.value_or(folder);
  TestRecipe full = recipe;
  full.install.push_back(full_install(project, root));
  if (root != folder) {
    full.variables["PATH"] =
        fmt::format("/workspace/{}:${{PATH}}", joined_path(root, "node_modules/.bin"));
  }
  if (workspace) {
    recipe = full;
  } else if (const Json lean = lean_manifest(package); lean.size() > 1) {
    recipe.install.push_back(lean_install(fix, root, lean));
  }
  // For tests that need an install script, or that load what a build writes.
  full.setup = in_folder(root, "{ npm rebuild; npm run build --if-present; true; }");
  if (member(package, "scripts").contains("build")) full.build = "npm run build";
  return {recipe, full};
}

}  // namespace proctor
