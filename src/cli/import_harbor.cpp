#include <CLI/CLI.hpp>

#include "cli/formats.hpp"
#include "formats/harbor_import.hpp"

namespace proctor::cli {
namespace {

struct HarborImport {
  fs::path path;
  fs::path output;
  MachineChoices machine;
};

Result<Exit> import_harbor_tasks(const HarborImport& options, const Session& session) {
  std::unique_ptr<Machine> machine;
  const auto opened = [&]() -> Result<const Machine*> {
    if (!machine) machine = TRY(open_machine(session, {real_path(options.path)}, options.machine));
    return machine.get();
  };
  return conclude_import(TRY(import_harbor(options.path, options.output, opened)), session);
}

}  // namespace

Action describe_import_harbor(CLI::App& app) {
  auto [options, action] = with_options(import_harbor_tasks);
  app.add_option("path", options->path, "A Harbor task's folder, or a dataset's")->required();
  add_new_folder(app, options->output);
  add_sandbox(app, options->machine);
  return action;
}

}  // namespace proctor::cli
