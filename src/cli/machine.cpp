#include "cli/progress.hpp"
#include "cli/verbs.hpp"

namespace proctor::cli {

MachineOptions machine_options(const MachineChoices& choices) {
  MachineOptions options{.slots = choices.slots, .on_progress = Progress::note_on_any};
  if (!choices.sandbox.empty()) options.sandbox = choices.sandbox;
  return options;
}

Result<std::unique_ptr<Machine>> open_machine(const Session& session,
                                              std::vector<fs::path> private_folders,
                                              const MachineChoices& choices) {
  return Machine::open(session.cancellation, std::move(private_folders), machine_options(choices));
}

}  // namespace proctor::cli
