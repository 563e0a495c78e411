#include "formats/harbor_task_export_image.hpp"

#include <fmt/format.h>

#include "base/files.hpp"

namespace proctor::harbor_export {
namespace {

// Beside a task's own Dockerfile and its context.
constexpr const char* own_part = "proctor";

constexpr const char* workspace_instructions = R"(COPY {0}/workspace/ /workspace/
COPY {0}/setup.sh /tmp/proctor-setup.sh
WORKDIR /workspace
RUN sh /tmp/proctor-setup.sh && rm /tmp/proctor-setup.sh
)";

constexpr const char* one_commit_script = R"(set -e
git config --system --add safe.directory /workspace
git init --quiet
git add --all --force
git -c user.name=proctor -c user.email=proctor@localhost commit --quiet --allow-empty --message Base
export PIP_BREAK_SYSTEM_PACKAGES=1
)";

bool has_schema(const Task& task) {
  return std::ranges::any_of(task.checks, [](const Check& check) {
    const auto* rules = std::get_if<AnswerRules>(&check.how);
    return rules != nullptr && !(rules->json_schema.is_null() && rules->fits.is_null());
  });
}

// For a task that runs on the host, and so names no packages.
Strings packages_for_runners(const Task& task) {
  static const std::map<std::string, Strings> by_runner{
      {"", {}},
      {"unittest", {}},
      {"pytest", {"python3-pytest"}},
      {"go", {"golang-go"}},
      {"cargo", {"cargo"}},
      {"ctest", {"cmake", "g++", "make"}},
      {"gtest", {"cmake", "g++", "libgtest-dev", "make"}}};
  Strings packages;
  for (const Check& check : task.checks) {
    if (check.tests() == nullptr) continue;
    const auto known = by_runner.find(check.tests()->runner);
    std::ranges::copy(known == by_runner.end() ? Strings{"nodejs", "npm"} : known->second,
                      std::back_inserter(packages));
  }
  if (task.environment.setup.contains("pip")) packages.emplace_back("python3-pip");
  return packages;
}

std::string apt_command(const std::set<std::string>& packages) {
  return fmt::format(
      "apt-get update \\\n && DEBIAN_FRONTEND=noninteractive apt-get install --yes "
      "--no-install-recommends \\\n"
      "      {} \\\n && rm -rf /var/lib/apt/lists/*",
      fmt::join(packages, " "));
}

// The system, with what the verifier needs.
Result<std::string> system_instructions(const Task& task, const Choices& choices,
                                        const fs::path& folder, ExportedTask& exported) {
  const SystemRecipe recipe =
      task.environment.recipe.value_or(SystemRecipe{.kind = "debian", .suite = "bookworm"});
  std::set<std::string> packages{"bash", "git", "python3"};
  if (has_schema(task)) packages.emplace("python3-jsonschema");
  if (choices.image.empty() && recipe.kind == "debian") {
    packages.insert({"ca-certificates", "procps"});
    const Strings own = task.environment.recipe ? recipe.packages : packages_for_runners(task);
    packages.insert(own.begin(), own.end());
    exported.notes.emplace_back(
        task.environment.recipe
            ? "the image has Debian's newest packages, and not those of debian.lock"
            : "it names no system, so the image is Debian 12 with its runners' packages; try the "
              "oracle");
    return fmt::format("FROM debian:{}\nRUN {}\n", recipe.suite, apt_command(packages));
  }
  std::string text = fmt::format("FROM {}\n", choices.image.empty() ? recipe.image : choices.image);
  if (choices.image.empty() && recipe.kind == "dockerfile") {
    if (recipe.has_context)
      TRY(copy_folder(recipe.dockerfile.parent_path(), folder, FileTimes::keep,
                      recipe.context_filter()));
    text = TRY(read_text_file(recipe.dockerfile)) + "\n";
  }
  return text + fmt::format(
                    "USER root\nENTRYPOINT []\n"
                    "RUN command -v bash && command -v git && /usr/bin/python3 -c 'import json{}' "
                    "&& exit \\\n"
                    " ; command -v apk && exec apk add --no-cache bash git python3{} \\\n ; {}\n",
                    has_schema(task) ? ", jsonschema" : "",
                    has_schema(task) ? " py3-jsonschema" : "", apt_command(packages));
}

Result<std::string> variable_instructions(const EnvironmentSettings& settings) {
  std::string text = "ENV LANG=C.UTF-8 TZ=UTC PROCTOR_ANSWER=/logs/agent/answer.txt\n";
  if (settings.has_setup()) {
    text +=
        "ENV PYTHONUSERBASE=/deps/python GOMODCACHE=/deps/go/modules GOCACHE=/deps/go/build \\\n"
        "    CARGO_HOME=/deps/cargo PATH=/deps/python/bin:$PATH\n";
  }
  for (auto [name, value] : settings.variables) {
    if ((name + value).find_first_of("\r\n") != std::string::npos || name.contains(' '))
      return cannot_express("a line break in a variable, or a space in its name", "mend " + name);
    for (const std::string mark : {"\\", "\"", "$"})
      value = replace_all(value, mark, fmt::format("\\{}", mark));
    text += fmt::format("ENV {}=\"{}\"\n", name, replace_all(value, "\\${PATH}", "${PATH}"));
  }
  return text;
}

// An install step sees the whole source here, so a stub is written only where there is no file.
std::string setup_script(const EnvironmentSettings& settings, const fs::path& source) {
  std::string script = one_commit_script;
  if (settings.has_setup()) script += "mkdir -p /deps\n";
  for (const InstallStep& step : settings.install) {
    std::string tidying;
    for (const auto& [path, text] : step.write) {
      if (is_file(source / path)) continue;
      const fs::path file = "." / fs::path(path);
      script +=
          fmt::format("mkdir -p {}\nprintf %s {} >{}\n", shell_quote(file.parent_path().string()),
                      shell_quote(text), shell_quote(file.string()));
      tidying += fmt::format("rm -f {}\n", shell_quote(file.string()));
    }
    script += fmt::format("sh -c {}\n{}", shell_quote(step.run), tidying);
  }
  if (!settings.setup.empty()) script += fmt::format("sh -c {}\n", shell_quote(settings.setup));
  return script;
}

}  // namespace

Result<> expect_a_system_to_build_on(const Task& task, const Choices& choices) {
  if (!task.environment.services.empty())
    return cannot_express("services that start afresh for each check",
                          "start them in the check's own command");
  if (task.environment.recipe || task.environment.tools.empty() || !choices.image.empty())
    return {};
  return cannot_express(
      fmt::format("tools of this machine ({})", join(task.environment.tools, ", ")),
      "give --image an image that has them, or pin the task's system");
}

Result<> write_environment(const Task& task, const Choices& choices, const fs::path& source,
                           const fs::path& folder, ExportedTask& exported) {
  TRY(make_folders(folder));
  std::string dockerfile = TRY(system_instructions(task, choices, folder, exported));
  dockerfile += TRY(variable_instructions(task.environment));
  dockerfile += fmt::format(workspace_instructions, own_part);
  if (is_folder(folder / own_part) || is_file(folder / own_part))
    return cannot_express(fmt::format("a build context that holds \"{}\"", own_part),
                          "rename that");
  if (is_file(folder / ".dockerignore")) {
    const std::string ignored = TRY(read_file(folder / ".dockerignore"));
    TRY(write_file(folder / ".dockerignore",
                   fmt::format("{0}\n!{1}\n!{1}/**\n", ignored, own_part)));
  }
  TRY(make_folders(folder / own_part / "workspace"));
  TRY(copy_folder(source, folder / own_part / "workspace", FileTimes::keep,
                  [](const Entry& entry) { return entry.path != ".git"; }));
  TRY(write_file(folder / own_part / "setup.sh", setup_script(task.environment, source)));
  return write_file(folder / "Dockerfile", dockerfile);
}

}  // namespace proctor::harbor_export
