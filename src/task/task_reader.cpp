#include "task/task_reader.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/unicode.hpp"
#include "task/check_reader.hpp"

namespace proctor {
namespace {

std::string label(const Settings& settings, const std::string& key, const std::string& fallback) {
  std::string value = settings.has(key) ? settings.required_text(key) : fallback;
  if (printable(value) != value || value.find_first_of("\n\t") != std::string::npos) {
    settings.reject(key, fmt::format("\"{}\" holds a control character", key),
                    "write it as one line of plain text");
  }
  return value;
}

std::optional<std::string> optional_label(const Settings& settings, const std::string& key) {
  return settings.has(key) ? std::optional(label(settings, key, "")) : std::nullopt;
}

void read_git_source(const Settings& settings, TaskSource& source) {
  source.git = settings.required_text("git");
  source.commit = settings.required_text("commit");
  source.place = settings.place("commit");
  if (settings.has("path")) {
    settings.reject("path", "[source] has both `path` and `git`", "keep one of them");
  }
  // git's own rule: a colon before the first slash makes an address.
  if (source.git.find(':') < source.git.find('/')) return;
  source.git = real_path(settings.path("git"));
  if (!is_folder(source.git)) {
    settings.reject("git", "there is no folder " + source.git,
                    "give a repository's URL, or its folder relative to this file");
  }
}

void read_folder_source(const Settings& settings, const fs::path& task_folder, TaskSource& source) {
  source.folder = real_path(settings.has("path") ? settings.path("path") : task_folder / "repo");
  if (settings.has("commit")) {
    settings.reject("commit", "[source] has `commit` but no `git`", "add git = \"URL or folder\"");
  } else if (!is_folder(source.folder)) {
    settings.reject("path", "there is no workspace folder " + source.folder.string(),
                    "put the code in repo/, or give [source] a `path`, or `git` and `commit`");
  } else if (is_within(task_folder, source.folder)) {
    settings.reject("path",
                    "the workspace holds the task itself, so the agent would see its checks",
                    "move the task out of that folder, or give `git` and `commit`");
  }
}

void read_image_source(const Settings& settings, TaskSource& source) {
  source.image = settings.required_text("image");
  source.place = settings.place("image");
  if (source.image.size() > 1 && source.image.ends_with('/')) source.image.pop_back();
  const bool is_folder_path =
      source.image.starts_with('/') && is_plain_relative(source.image.substr(1));
  if (source.image != "." && !is_folder_path) {
    settings.reject("image", fmt::format("\"{}\" is not a folder of an image", source.image),
                    R"(write it like "/app", or "." for the image's working directory)");
  }
  for (const std::string key : {"path", "git", "commit"}) {
    if (!settings.has(key)) continue;
    settings.reject(key, fmt::format("[source] has both `image` and `{}`", key),
                    "keep one of them");
  }
}

void use_image_whole(const Settings& settings, Task& task) {
  std::optional<SystemRecipe>& recipe = task.environment.recipe;
  if (recipe && recipe->kind != "debian") {
    recipe->is_whole = true;
    return;
  }
  settings.table("source").reject("image", "the task has no image to take its workspace from",
                                  "give [environment] an `image` or a `dockerfile`");
}

// What is worked out from a reference solution cannot be had without one.
void do_without_reference(const Settings& settings, Task& task) {
  task.needs_patch = false;
  for (const Check& check : task.checks) {
    const auto* command = std::get_if<CommandCheck>(&check.how);
    if (check.tests() != nullptr || (command != nullptr && command->max_time_ratio)) {
      settings.reject("reference",
                      fmt::format("the check \"{}\" needs a reference solution", check.name),
                      "write one in solutions/, and take this line out");
    }
    const auto* answer = std::get_if<AnswerRules>(&check.how);
    const bool reads_only_the_answer =
        answer != nullptr ? answer->file.empty()
                          : check.rubric() != nullptr && check.rubric()->sees_answer;
    task.needs_patch |= check.required && !reads_only_the_answer;
  }
  if (is_file(task.reference_patch()) || is_file(task.reference_answer())) {
    settings.reject("reference", "the task has a reference solution", "take this line out");
  }
}

TaskSource read_source(const Settings& settings, const fs::path& task_folder) {
  settings.allow_only({"path", "git", "commit", "image", "patch"});
  TaskSource source;
  if (settings.has("image")) {
    read_image_source(settings, source);
  } else if (settings.has("git")) {
    read_git_source(settings, source);
  } else {
    read_folder_source(settings, task_folder, source);
  }
  source.patch = settings.path("patch");
  if (!source.patch.empty() && !is_file(source.patch)) {
    settings.reject("patch", "there is no file " + source.patch.string(),
                    "give the patch's path relative to this file");
  }
  return source;
}

std::optional<double> read_amount(const Settings& settings, const std::string& key, double least) {
  if (!settings.has(key)) return std::nullopt;
  const double amount = settings.number(key, least);
  if (amount < least || amount > 1e6) {
    settings.reject(key, fmt::format("\"{}\" cannot be {}", key, amount),
                    fmt::format("give a number from {} up, or leave it out for no limit", least));
  }
  return amount;
}

std::optional<std::int64_t> read_size(const Settings& settings, const std::string& key,
                                      std::int64_t least) {
  const std::optional<std::int64_t> size = settings.size(key);
  if (size && *size < least) {
    settings.reject(key, fmt::format("\"{}\" is too small for anything to run", key),
                    "give at least " + describe_size(least));
  }
  return size;
}

Limits read_limits(const Settings& settings) {
  settings.allow_only(
      {"timeout", "turns", "tokens", "cost", "cpus", "memory", "processes", "disk"});
  return {.timeout = settings.duration("timeout", Limits().timeout),
          .turns = settings.integer("turns", 1, 1'000'000),
          .tokens = settings.integer("tokens", 1, 1'000'000'000'000),
          .cost = read_amount(settings, "cost", 0.0001),
          .resources = {.cpus = read_amount(settings, "cpus", 0.01),
                        .memory = read_size(settings, "memory", 8'000'000),
                        .processes = settings.integer("processes", 8, 4'000'000),
                        .disk = read_size(settings, "disk", 100'000)}};
}

Strings read_globs(const Settings& settings, const std::string& key) {
  Strings globs = settings.texts(key);
  for (std::string& glob : globs) {
    if (glob.starts_with("./")) glob.erase(0, 2);
    if (glob.ends_with('/')) glob += "**";
    if (!is_plain_relative(glob)) {
      settings.reject(key, fmt::format("\"{}\" is not a path within the workspace", glob),
                      "write it like \"src/**\"");
    }
    // A plain name stands for a folder's contents too.
    if (glob.find_first_of("*?[") == std::string::npos && !fs::path(glob).has_extension())
      glob += "/**";
  }
  return globs;
}

PatchPolicy read_policy(const Settings& settings) {
  settings.allow_only({"tests", "test_paths", "forbid", "allow", "forbid_dependencies", "include"});
  PatchPolicy policy{.test_paths = read_globs(settings, "test_paths"),
                     .forbid = read_globs(settings, "forbid"),
                     .allow = read_globs(settings, "allow"),
                     .forbid_dependencies = settings.texts("forbid_dependencies")};
  const std::string tests = settings.choice("tests", {"extend", "frozen", "only"}, "extend");
  if (tests == "frozen") policy.tests = TestPolicy::frozen;
  if (tests == "only") policy.tests = TestPolicy::only;
  return policy;
}

Result<std::string> read_prompt(const fs::path& file) {
  std::string prompt;
  if (is_file(file)) prompt = trim(TRY(read_text_file(file)));
  if (!prompt.empty()) return prompt;
  return bad_input({.file = file}, "the task's prompt is missing or empty",
                   "write what the agent is to do in this file");
}

Result<> become_variant(Task& task) {
  task.id += "." + task.variant_name();
  const std::string patch = task.source.patch.filename();
  if (!patch.empty() && is_file(task.variant_folder / patch))
    task.source.patch = task.variant_folder / patch;
  for (const Entry& entry : TRY(list_folder(task.variant_folder))) {
    const bool is_shared = entry.path == "task.toml" || entry.path == "repo";
    if (!is_shared && (entry.path == patch || !entry.path.ends_with(".patch"))) continue;
    return bad_input({.file = task.variant_folder / entry.path}, "a variant cannot have this",
                     "it shares the task's settings and code; to change the code, give it a patch "
                     "of the name that [source] has");
  }
  return {};
}

}  // namespace

Strings task_keys() {
  return {"format",     "id",        "category", "difficulty",  "language", "tags",
          "capability", "must_pass", "source",   "environment", "limits",   "public",
          "patch",      "check",     "origin",   "reference"};
}

Result<Task> read_task(const TaskFiles& files, const Settings& settings) {
  const fs::path& folder = files.folder;
  settings.expect_format(task_format);
  settings.allow_only(task_keys());
  settings.table("origin").allow_only({"commit", "date", "since", "cutoff"});
  const Settings told = settings.table("public");
  told.allow_only({"test", "commands"});

  Task task{.id = label(settings, "id", folder.filename()),
            .folder = folder,
            .variant_folder = files.variant,
            .category = label(settings, "category", "general"),
            .difficulty = optional_label(settings, "difficulty"),
            .language = optional_label(settings, "language"),
            .tags = settings.texts("tags"),
            .capability = settings.text("capability"),
            .must_pass = settings.flag("must_pass", false),
            .source = read_source(settings.table("source"), folder),
            .limits = read_limits(settings.table("limits")),
            .public_test = told.text("test"),
            .public_commands = told.texts("commands"),
            .include = read_globs(settings.table("patch"), "include"),
            .policy = read_policy(settings.table("patch")),
            .settings = settings.values()};
  task.environment = TRY(read_environment(settings.table("environment"), folder));
  if (!task.source.image.empty()) use_image_whole(settings, task);
  task.has_reference = settings.flag("reference", true);
  task.checks = TRY(read_checks(settings, files));
  task.prompt = TRY(read_prompt(files.part("prompt.md")));
  if (!files.variant.empty()) TRY(become_variant(task));
  task.needs_patch = is_file(task.reference_patch());
  if (!task.has_reference) do_without_reference(settings, task);
  const auto is_verifier = [](const Check& check) { return check.kind == "verifier"; };
  if (task.source.image.empty() && std::ranges::any_of(task.checks, is_verifier)) {
    settings.reject("check", "a `verifier` check runs only in a task's own image",
                    "give [source] an `image`, or use a `command` check");
  }
  TRY(settings.verdict());
  return task;
}

Result<> expect_reference(const Task& task) {
  if (!task.has_reference) return {};
  if (task.needs_answer() && !is_file(task.reference_answer())) {
    return bad_input({.file = task.reference_answer()}, "the reference answer is missing",
                     "write a right answer in this file");
  }
  if (!task.needs_patch && !task.needs_answer()) {
    return bad_input({.file = task.reference_patch()}, "the reference solution is missing",
                     "save a right solution here, as `git diff` writes it");
  }
  return {};
}

}  // namespace proctor
