#include "task/harbor_config.hpp"

#include <set>

#include <fmt/format.h>

#include "base/files.hpp"
#include "task/harbor_tables.hpp"

namespace proctor {
namespace {

// Harbor keeps the canary at the top of an instruction from the agent.
std::string_view without_canary(std::string_view text) {
  for (;;) {
    text = trim(text);
    const std::string line = lower_case(trim(text.substr(0, text.find('\n'))));
    const bool is_comment =
        line.starts_with('#') || (line.starts_with("<!--") && line.ends_with("-->"));
    if (!is_comment || !line.contains("canary")) return text;
    text.remove_prefix(line.size());
  }
}

Result<std::string> read_instruction(const fs::path& file) {
  std::string text;
  if (is_file(file)) text = without_canary(TRY(read_text_file(file)));
  if (!text.empty()) return text;
  return bad_input({.file = file}, "the task's instruction is missing or empty",
                   "write what the agent is to do in this file");
}

std::map<std::string, double> read_least_rewards(const Settings& step) {
  const Json& given = member(step.values(), "min_reward");
  if (given.is_null()) return {};
  const Json by_name = given.is_object() ? given : Json{{"reward", given}};
  if (std::ranges::all_of(by_name, &Json::is_number)) return by_name;
  step.reject("min_reward", "`min_reward` must be a number, or a table of numbers",
              "write it like 0.5, or { correctness = 1 }");
  return {};
}

class HarborReader {
 public:
  HarborReader(HarborConfig& config, const Settings& top)
      : config_(config), top_(top), tables_(config) {}

  Result<> read() {
    tables_.know(top_, "",
                 {"schema_version", "version", "source", "artifacts", "multi_step_reward_strategy",
                  "task", "metadata", "agent", "verifier", "solution", "environment", "steps"});
    config_.name = top_.table("task").text("name", config_.folder.filename());
    config_.last_step_decides =
        top_.choice("multi_step_reward_strategy", {"mean", "final"}, "mean") == "final";
    config_.solution_variables = top_.table("solution").variables("env");
    config_.skills_folder = top_.table("environment").text("skills_dir");
    config_.environment.network.open = true;
    tables_.read_environment(top_.table("environment"), config_.folder / "environment",
                             config_.environment);
    if (config_.environment.recipe.kind.empty() && config_.unsupported.empty()) {
      top_.reject("environment", "the task has no image",
                  "write environment/Dockerfile, or give [environment] a `docker_image`");
    }
    for (const auto& [key, value] : top_.values().items()) {
      if (key.contains("user") && value.is_object()) tables_.cannot_honour("a simulated user");
    }
    TRY(read_steps());
    return top_.verdict();
  }

 private:
  Result<> read_steps() {
    std::set<std::string> names;
    for (const Settings& table : top_.tables("steps")) {
      tables_.know(table, "steps",
                   {"name", "agent", "verifier", "healthcheck", "artifacts", "min_reward"});
      const std::string name = table.required_text("name");
      if (!is_plain_relative(name) || name.contains('/') ||
          !names.insert(lower_case(name)).second) {
        table.reject("name", fmt::format("a step cannot be called \"{}\"", name),
                     "give each step the name of its own folder in steps/");
      }
      TRY(top_.verdict());
      TRY(add_step({.name = name,
                    .folder = config_.folder / "steps" / name,
                    .health = tables_.read_health(table),
                    .least_rewards = read_least_rewards(table)},
                   {top_, table}));
    }
    return names.empty() ? add_step({.folder = config_.folder}, {top_}) : Result<>();
  }

  // Each of `owners` adds to, or overrides, those before it.
  Result<> add_step(HarborStep step, const std::vector<Settings>& owners) {
    step.instruction = TRY(read_instruction(step.folder / "instruction.md"));
    read_separate(owners, step);
    step.agent = {.timeout = harbor_unlimited, .network = config_.environment.network};
    step.verifier = {.timeout = std::chrono::minutes(10),
                     .network = step.separate.value_or(config_.environment).network};
    for (const Settings& owner : owners) {
      const Settings agent = owner.table("agent");
      const Settings verifier = owner.table("verifier");
      tables_.know(agent, "agent", {"timeout_sec", "user", "network_mode", "allowed_hosts"});
      tables_.know(verifier, "verifier",
                   {"timeout_sec", "user", "network_mode", "allowed_hosts", "env",
                    "environment_mode", "environment", "collect"});
      HarborTables::read_phase(agent, step.agent);
      HarborTables::read_phase(verifier, step.verifier);
      std::ranges::move(tables_.read_collectors(verifier), std::back_inserter(step.collectors));
      std::ranges::move(tables_.read_artifacts(owner), std::back_inserter(step.artifacts));
    }
    const bool has_tests = step.image_has_tests || is_file(step.folder / "tests/test.sh") ||
                           is_file(config_.folder / "tests/test.sh");
    if (!has_tests && config_.unsupported.empty()) {
      return bad_input({.file = step.folder / "tests/test.sh"}, "the task's verifier is missing",
                       "write a script here that leaves a reward in /logs/verifier");
    }
    config_.steps.push_back(std::move(step));
    return {};
  }

  void read_separate(const std::vector<Settings>& owners, HarborStep& step) const {
    bool is_separate = false;
    Settings table = top_.table("verifier").table("environment");
    for (const Settings& owner : owners) {
      const Settings verifier = owner.table("verifier");
      const std::string mode = verifier.choice("environment_mode", {"shared", "separate"}, "");
      if (verifier.has("environment") && mode == "shared") {
        verifier.reject("environment_mode", "a shared verifier cannot have an environment",
                        "take out one of the two");
      }
      if (verifier.has("environment")) table = verifier.table("environment");
      is_separate =
          verifier.has("environment") || (mode.empty() ? is_separate : mode == "separate");
    }
    if (!is_separate) return;
    HarborEnvironment environment{.recipe = config_.environment.recipe, .network = {.open = true}};
    if (table.values().empty()) environment = config_.environment;
    const bool has_own = is_file(step.folder / "tests/Dockerfile");
    const fs::path context = (has_own ? step.folder : config_.folder) / "tests";
    tables_.read_environment(table, context, environment);
    step.image_has_tests = environment.recipe.dockerfile == context / "Dockerfile" ||
                           (table.has("docker_image") && !is_file(context / "test.sh"));
    step.separate = std::move(environment);
  }

  HarborConfig& config_;
  const Settings& top_;
  HarborTables tables_;
};

}  // namespace

std::vector<SystemRecipe> HarborConfig::verifier_recipes() const {
  std::vector<SystemRecipe> recipes;
  for (const HarborStep& step : steps) {
    if (step.separate) recipes.push_back(step.separate->recipe);
  }
  return recipes;
}

bool HarborConfig::has_solution() const {
  return std::ranges::all_of(steps,
                             [](const HarborStep& step) { return is_file(step.solution()); });
}

Result<HarborConfig> read_harbor_config(const fs::path& folder) {
  const Settings settings(TRY(read_toml_file(folder / "task.toml")));
  HarborConfig config{.folder = folder, .values = settings.values()};
  TRY(HarborReader(config, settings).read());
  return config;
}

std::optional<HostReference> HostReference::parse(std::string_view value) {
  if (!value.starts_with("${") || value.find('}') != value.size() - 1) return std::nullopt;
  value = value.substr(2, value.size() - 3);
  const std::size_t mark = value.find(":-");
  HostReference reference{.name = std::string(value.substr(0, mark))};
  if (mark != std::string_view::npos) reference.fallback = value.substr(mark + 2);
  if (reference.name.empty() || reference.name.contains(':')) return std::nullopt;
  return reference;
}

}  // namespace proctor
