// Systems from images and Dockerfiles, by a container engine.
#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/lines.hpp"
#include "environment/system_builders.hpp"
#include "sandbox/engine.hpp"

namespace proctor {
namespace {

// The one that runs the sandboxes; else the first that answers.
Result<ContainerEngine> engine_for_images(const Machine& machine) {
  if (const std::string name = machine.sandbox().name(); name != "bubblewrap") {
    return ContainerEngine::find(name);
  }
  std::string cause = "it needs Podman or Docker, and neither is on PATH";
  for (const char* name : {"podman", "docker"}) {
    Result<ContainerEngine> engine = ContainerEngine::find(name);
    if (!engine) continue;
    const Result<std::string> answer = engine->ask({"info"}, {.timeout = engine_patience});
    if (answer) return engine;
    cause = "it needs Podman or Docker, and " + answer.error().cause;
  }
  return failure(cause, "install or start one of them, or use `proctor env import`");
}

Result<> build_image(const Machine& machine, const ContainerEngine& engine,
                     const SystemRecipe& recipe, const fs::path& context,
                     const std::string& image) {
  TRY(copy_folder(recipe.dockerfile.parent_path(), context, FileTimes::keep,
                  recipe.context_filter()));
  Strings arguments{"build", "--force-rm", "--network=host", "--tag=" + image,
                    "--file=" + (context / recipe.dockerfile.filename()).string()};
  if (engine.is_podman())
    std::ranges::copy(ContainerEngine::own_limits(), std::back_inserter(arguments));
  arguments.push_back(context);

  std::string log;
  LineSplitter lines(kibibyte, [&](std::string_view line) {
    log = last_lines(fmt::format("{}\n{}", log, line), 15);
    // Each engine and builder marks a step in its own way.
    if (lower_case(line).starts_with("step ") || (line.starts_with('#') && line.contains(" ["))) {
      machine.tell(fmt::format("{}: {}", recipe.describe(), abridge(line, 120)));
    }
  });
  const Sink feed = [&lines](std::string_view bytes) { lines.feed(bytes); };
  const ProgramResult result =
      TRY(run_program(engine.invocation(std::move(arguments)),
                      {.output = feed, .errors = feed, .cancellation = &machine.cancellation()}));
  lines.finish();
  if (result.status == 0) return {};
  return failure(
      fmt::format("`{} build` failed. Its log ends:\n{}", engine.name, log),
      recipe.has_context
          ? "mend the Dockerfile"
          : "mend the Dockerfile; to COPY files, move it into a folder of its own with them");
}

Result<Json> export_image(const Machine& machine, const ContainerEngine& engine,
                          const std::string& image, const fs::path& tar) {
  const Streams streams{.cancellation = &machine.cancellation()};
  const Strings inspect{"image", "inspect", "--format={{json .Config}}", image};
  Result<std::string> config = engine.ask(inspect, streams);
  if (!config) {
    machine.tell("pulling " + image);
    if (const auto pulled = engine.ask({"pull", image}, streams); !pulled) {
      Error error = pulled.error();
      error.remedy = "check the image's name, and that you can pull it yourself";
      return Failure(std::move(error));
    }
    config = engine.ask(inspect, streams);
  }
  Json json = TRY(parse_json(TRY(config)));

  // It is never started, but must have a command.
  const std::string container = new_container_name(machine.cache().scratch());
  const Result<std::string> exported = [&]() -> Result<std::string> {
    TRY(engine.ask({"create", "--name=" + container, "--network=none",
                    "--label=" + container_label(machine.cache().scratch()), image, "true"},
                   streams));
    return engine.ask({"export", "--output=" + tar.string(), container}, streams);
  }();
  engine.remove(container);
  TRY(exported);
  return json;
}

}  // namespace

Result<Json> flatten_image(const Machine& machine, const SystemRecipe& recipe,
                           const fs::path& tar) {
  const ContainerEngine engine = TRY(engine_for_images(machine));
  engine.remove_abandoned(machine.cache().scratch());
  if (recipe.kind == "image") return export_image(machine, engine, recipe.image, tar);

  const std::string image = "localhost/proctor-build:" + random_hex(8);
  TRY(build_image(machine, engine, recipe, tar.parent_path() / "context", image));
  Result<Json> config = export_image(machine, engine, image, tar);
  std::ignore = engine.ask({"rmi", image}, {.timeout = engine_patience});
  return config;
}

}  // namespace proctor
