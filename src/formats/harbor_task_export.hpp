#pragma once

#include "environment/machine.hpp"
#include "run/observer.hpp"
#include "task/task.hpp"

// Native tasks, as tasks that Harbor runs with no proctor at hand.
namespace proctor::harbor_export {

struct Choices {
  std::string image;          // to build on, in place of the task's system; empty for none
  Strings leave_out;          // globs of the names of required checks to do without
  bool open_network = false;  // for back ends that cannot change a network policy between phases
};

struct ExportedTask {
  std::string id;
  std::optional<std::string> refusal;  // why there is no task
  Strings laxer;                       // where Harbor passes work that proctor would fail
  Strings notes;                       // whatever else was changed or left out
};

// One task is written as `output` itself, and several as folders in it. Nothing is written if every
// task is refused.
Result<std::vector<ExportedTask>> export_tasks(const Machine& machine,
                                               const std::vector<Task>& tasks,
                                               const Choices& choices, const fs::path& output,
                                               Observer& observer);

// Refuses a task for a feature that a Harbor task has no place for.
Failure cannot_express(std::string_view feature, std::string remedy);

}  // namespace proctor::harbor_export
