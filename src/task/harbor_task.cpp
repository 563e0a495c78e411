#include "task/harbor_task.hpp"

#include <set>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/unicode.hpp"
#include "task/task_reader.hpp"

namespace proctor {
namespace {

constexpr const char* harbor_copy = "harbor";

// An image's context goes whole, since a task may be about a repository's history.
EntryFilter harbor_files(const fs::path& root) {
  return [root, authored = authored_files(root)](const Entry& entry) {
    return entry.path.starts_with("environment/") || authored(entry);
  };
}

std::optional<std::string> metadata_label(const Json& metadata, const char* key) {
  const std::string text(trim(text_member(metadata, key)));
  if (text.empty()) return std::nullopt;
  return replace_all(replace_all(printable(text), "\n", " "), "\t", " ");
}

std::vector<const Variables*> variable_tables(const HarborConfig& config) {
  std::vector tables{&config.environment.variables, &config.solution_variables};
  for (const HarborStep& step : config.steps) {
    tables.insert(tables.end(), {&step.agent.variables, &step.verifier.variables});
    if (step.separate) tables.push_back(&step.separate->variables);
  }
  return tables;
}

}  // namespace

bool is_harbor_task(const fs::path& folder, const TomlDocument& document) {
  const Json& values = document.values;
  if (values.contains(harbor_copy)) return true;
  return !values.contains("check") && !is_file(folder / "prompt.md") &&
         (is_file(folder / "instruction.md") || values.contains("steps") ||
          is_file(folder / "tests/test.sh"));
}

Result<Task> read_harbor_task(const fs::path& folder, const TomlDocument& document) {
  const bool is_copy = document.values.contains(harbor_copy);
  const auto config = std::make_shared<HarborConfig>(
      TRY(read_harbor_config(is_copy ? folder / harbor_copy : folder)));
  const Json& metadata = member(config->values, "metadata");
  Task task{.id = is_copy ? text_member(document.values, "id") : config->name,
            .folder = folder,
            .category = metadata_label(metadata, "category").value_or("general"),
            .difficulty = metadata_label(metadata, "difficulty"),
            .language = metadata_label(metadata, "language"),
            .prompt = config->steps[0].instruction,
            .environment = {.recipe = config->environment.recipe,
                            .network = config->steps[0].agent.network},
            .limits = {.timeout = Duration::zero(), .resources = config->environment.limits},
            .needs_patch = false,
            .has_reference = config->has_solution(),
            .harbor = config};
  if (task.id.empty() || printable(task.id) != task.id || task.id.contains('\n')) {
    return bad_input({.file = folder / "task.toml"},
                     "the task's name is not one line of plain text",
                     "give [task] a `name` such as \"org/name\"");
  }
  for (const Json& tag : member(metadata, "tags")) {
    if (tag.is_string()) task.tags.push_back(tag);
  }
  for (const HarborStep& step : config->steps) task.limits.timeout += step.agent.timeout;
  return task;
}

Result<TaskDigests> digest_harbor_task(const Task& task) {
  const fs::path& folder = task.harbor->folder;
  const std::string files = TRY(digest_folder(folder, harbor_files(folder)));
  return TaskDigests{.source = files,
                     .whole = Digest().field(harbor_copy).field(task.id).field(files).hex()};
}

Result<> copy_harbor_task(const Task& task, const fs::path& folder) {
  const fs::path& source = task.harbor->folder;
  TRY(copy_folder(source, folder / harbor_copy, FileTimes::keep, harbor_files(source)));
  // The id may have come from the folder's name.
  return write_file(folder / "task.toml",
                    toml_text({{"format", task_format}, {"id", task.id}, {harbor_copy, true}}));
}

Result<> expect_supported(const Task& task) {
  if (!task.harbor || task.harbor->unsupported.empty()) return {};
  return bad_input({.file = task.harbor->folder / "task.toml"},
                   "it needs what proctor cannot give: " + join(task.harbor->unsupported, ", "),
                   "run this task with Harbor");
}

Result<> expect_workspace(const Task& task) {
  if (!task.harbor) return {};
  return bad_input({.file = task.folder},
                   "a Harbor task is graded on its agent's whole container, and has no patch",
                   "use `proctor run`, or make a native task of it with `proctor import harbor`");
}

void allow_host_variables(Task& task, const Strings& allowed) {
  if (!task.harbor) return;
  std::set<std::string> names;
  for (const Variables* table : variable_tables(*task.harbor)) {
    for (const auto& [name, value] : *table) {
      const std::optional<HostReference> wanted = HostReference::parse(value);
      if (wanted && std::ranges::count(allowed, wanted->name) > 0) names.insert(wanted->name);
    }
  }
  task.host_variables.assign(names.begin(), names.end());
}

Result<> expect_host_variables(const Task& task) {
  if (!task.harbor) return {};
  for (const Variables* table : variable_tables(*task.harbor)) TRY(fill_in_variables(task, *table));
  return {};
}

Result<Variables> fill_in_variables(const Task& task, Variables variables) {
  const Variables host = host_variables();
  for (auto& [name, value] : variables) {
    const std::optional<HostReference> wanted = HostReference::parse(value);
    if (!wanted) continue;
    const bool is_allowed = std::ranges::count(task.host_variables, wanted->name) > 0;
    if (is_allowed && host.contains(wanted->name)) {
      value = host.at(wanted->name);
    } else if (wanted->fallback) {
      value = *wanted->fallback;
    } else {
      return bad_input(
          {.file = task.folder / "task.toml"},
          fmt::format("it asks for your variable {}, which is not {}", wanted->name,
                      is_allowed ? "set" : "allowed"),
          is_allowed ? "set it"
                     : fmt::format("if the task and its agents may read it, add --allow-env {}",
                                   shell_quote(wanted->name)));
    }
  }
  return variables;
}

Strings host_values_of(const Task& task) {
  Strings values;
  for (const std::string& name : task.host_variables) {
    if (auto value = host_variable(name)) values.push_back(std::move(*value));
  }
  return values;
}

}  // namespace proctor
