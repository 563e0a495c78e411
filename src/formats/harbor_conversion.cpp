#include "formats/harbor_conversion.hpp"

#include <fmt/format.h>

#include "grade/grade.hpp"
#include "grade/harbor_box.hpp"
#include "task/harbor_task.hpp"
#include "task/pack.hpp"
#include "task/task_reader.hpp"
#include "tree/capture.hpp"

namespace proctor {
namespace {

Failure stays_harbors(const std::string& why) {
  return bad_input({}, "it cannot be a native task, since " + why,
                   "`proctor run` takes it as it is");
}

Result<> expect_native_form(const Task& task) {
  const HarborConfig& config = *task.harbor;
  const HarborStep& step = config.steps[0];
  const auto is_range = [](const HostRule& rule) { return rule.host.contains('/'); };
  if (!step.name.empty()) return stays_harbors("it has steps");
  if (step.separate) return stays_harbors("its verifier has an environment of its own");
  if (config.environment.health) return stays_harbors("it has a health check");
  if (!step.collectors.empty()) return stays_harbors("it has [[verifier.collect]]");
  if (!config.skills_folder.empty()) return stays_harbors("it gives the agent skills");
  if (std::ranges::any_of(step.agent.network.hosts, is_range)) {
    return stays_harbors("it allows a range of addresses");
  }
  return {};
}

Result<> expect_convertible(const Task& task) {
  TRY(expect_native_form(task));
  if (!task.has_reference) return stays_harbors("it has no solution to make a patch from");
  if (const Result<> fit = expect_host_variables(task); !fit) {
    return stays_harbors("it needs one of the host's variables");
  }
  return {};
}

Result<> expect_convertible(const Task& task, const HarborBox& box) {
  const HarborStep& step = task.harbor->steps[0];
  if (box.folder() == "/") return stays_harbors("it has no working directory to be the workspace");
  if (!box.system().entrypoint.empty()) return stays_harbors("its image has an entry point");
  for (const std::string& user : {step.agent.user, step.verifier.user}) {
    if (TRY(box.system().account_of(user)).persona.user == 0) continue;
    return stays_harbors("it runs as a user other than root");
  }
  return {};
}

std::string in_seconds(Duration time) { return fmt::format("{}s", to_seconds(time)); }

Result<Json> native_settings_of(const Task& task, const std::string& workspace,
                                const fs::path& folder) {
  const HarborStep& step = task.harbor->steps[0];
  Json check{
      {"kind", "verifier"}, {"name", "verifier"}, {"timeout", in_seconds(step.verifier.timeout)}};
  if (!step.verifier.variables.empty())
    check["variables"] = TRY(fill_in_variables(task, step.verifier.variables));
  Json settings = TRY(native_terms_of(task, folder));
  settings["source"]["image"] = workspace;
  settings["check"] = Json::array({check});
  return settings;
}

Result<Task> write_settings(const Json& settings, const fs::path& folder) {
  TRY(write_file(folder / "task.toml", readable_toml_text(settings)));
  return load_task_as(folder, TRY(read_toml_file(folder / "task.toml")));
}

Result<Capture> capture_solution(const Machine& machine, const Task& original, const HarborBox& box,
                                 const Workspace& prepared) {
  const HarborStep& step = original.harbor->steps[0];
  const TempFolder scratch = TRY(machine.temp_folder());
  const fs::path workspace = scratch.path() / "workspace";
  const fs::path files = scratch.path() / "private";
  TRY(copy_folder(prepared.baseline.tree, workspace, FileTimes::keep));
  TRY(stage_scripts(step.folder / "solution", files / "solution", "solve.sh"));
  for (const fs::path& folder : {workspace, files}) TRY(machine.sandbox().adopt(folder));

  Environment environment = box.system().environment;
  environment.spec.mounts.push_back(
      {.source = workspace, .target = box.folder(), .writable = true});
  environment.spec.masked.emplace_back("/solution");
  auto sandbox =
      TRY(box.start(std::move(environment), files, {.network_log = scratch.path() / "network"}));
  TRY(sandbox->change_network(step.agent.network));
  HarborBox::Job job{
      .script = "/solution/solve.sh", .phase = step.agent, .views = {{"solution", "/solution"}}};
  job.phase.variables = original.harbor->solution_variables;
  TRY(box.run(*sandbox, job));
  sandbox.reset();
  return capture_patch(prepared.baseline, workspace, Origin::sandbox, scratch.path());
}

Result<> prove_conversion(const Machine& machine, const Task& native) {
  const Result<ReadyTask> ready = make_ready(machine, native);
  if (!ready) {
    if (ready.error().kind == Error::Kind::interrupted) return Failure(ready.error());
    const std::string& cause = ready.error().cause;
    return stays_harbors(fmt::format("with only its changes to {} and no network, {}",
                                     native.source.image, cause.substr(0, cause.find('\n'))));
  }
  if (ready->expected().passes_untouched) return stays_harbors("its tests pass with no work done");
  Trial trial;
  TRY(grade(machine, *ready, ready->reference, {}, trial));
  if (trial.reason) return stays_harbors("its own solution would fail: " + trial.detail);
  return {};
}

Conversion differences_from(const Task& task, const std::string& workspace) {
  const HarborStep& step = task.harbor->steps[0];
  Conversion conversion{
      .stricter = {fmt::format(
                       "only changes within {} reach the tests, as a patch on a fresh container",
                       workspace),
                   "the patch is inspected, and fails outright for tampering with tests"},
      .notes = {"the rules of grading are added to the instruction",
                "the workspace has one commit, whatever history the image has"}};
  if (!step.verifier.network.is_none())
    conversion.stricter.emplace_back("the verifier has no network");
  note_native_terms(task, conversion);
  return conversion;
}

Result<Conversion> convert_on(const Machine& machine, const Task& original,
                              const fs::path& folder) {
  const HarborConfig& config = *original.harbor;
  const SystemRecipe& recipe = config.environment.recipe;
  const HarborBox box = TRY(HarborBox::of(machine, original, config.environment, recipe));
  TRY(expect_convertible(original, box));
  TRY(copy_folder(config.folder / "tests", folder / "hidden/tests", FileTimes::keep));
  TRY(write_file(folder / "prompt.md", original.prompt + "\n"));

  Json settings = TRY(native_settings_of(original, box.folder(), folder));
  settings["reference"] = false;
  const Task draft = TRY(write_settings(settings, folder));
  const Workspace prepared = TRY(prepare_workspace(machine, draft, TRY(digest_task(draft)).source));
  const Capture capture = TRY(capture_solution(machine, original, box, prepared));
  if (capture.patch.empty()) {
    return stays_harbors(
        capture.over_limit.value_or("its solution changes nothing in " + box.folder()));
  }
  TRY(make_folders(folder / "solutions"));
  TRY(write_file(draft.reference_patch(), capture.patch));
  settings.erase("reference");
  TRY(prove_conversion(machine, TRY(write_settings(settings, folder))));
  return differences_from(original, box.folder());
}

}  // namespace

Result<Json> native_terms_of(const Task& task, const fs::path& folder) {
  TRY(expect_native_form(task));
  const HarborConfig& config = *task.harbor;
  const HarborStep& step = config.steps[0];
  const Resources& limits = config.environment.limits;
  Json settings{{"format", task_format},
                {"id", task.id},
                {"category", task.category},
                {"environment", {{"network", step.agent.network.json()}}},
                {"limits", {{"timeout", in_seconds(step.agent.timeout)}}}};
  if (task.difficulty) settings["difficulty"] = *task.difficulty;
  if (task.language) settings["language"] = *task.language;
  if (!task.tags.empty()) settings["tags"] = task.tags;
  if (const std::string& image = config.environment.recipe.image; image.empty()) {
    TRY(copy_folder(config.folder / "environment", folder / "environment", FileTimes::keep));
    settings["environment"]["dockerfile"] = "environment/Dockerfile";
  } else {
    settings["environment"]["image"] = image;
  }
  if (const Variables& variables = config.environment.variables; !variables.empty()) {
    settings["environment"]["variables"] = TRY(fill_in_variables(task, variables));
  }
  if (limits.cpus) settings["limits"]["cpus"] = *limits.cpus;
  if (limits.memory) settings["limits"]["memory"] = fmt::format("{}MiB", *limits.memory >> 20);
  if (limits.disk) settings["limits"]["disk"] = fmt::format("{}MiB", *limits.disk >> 20);
  return settings;
}

void note_native_terms(const Task& task, Conversion& conversion) {
  const HarborStep& step = task.harbor->steps[0];
  if (!step.artifacts.empty())
    conversion.notes.emplace_back("the patch is kept in place of `artifacts`");
  if (step.agent.timeout == harbor_unlimited) {
    conversion.notes.emplace_back("the agent had no time limit, and now has 24 hours");
  }
  for (const std::string& key : task.harbor->ignored) {
    conversion.notes.push_back(fmt::format("`{}` is ignored, as it is by Harbor", key));
  }
}

Result<Conversion> convert_harbor_task(const Task& original, const fs::path& folder,
                                       const MachineSource& machine) {
  TRY(expect_convertible(original));
  Result<Conversion> conversion = convert_on(*TRY(machine()), original, folder);
  // An image that cannot be built concerns this task alone.
  if (!conversion && conversion.error().kind == Error::Kind::system) {
    conversion.error().kind = Error::Kind::input;
  }
  return conversion;
}

}  // namespace proctor
