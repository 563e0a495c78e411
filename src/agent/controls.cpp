#include "agent/controls.hpp"

#include <fmt/format.h>

#include "agent/cheats.hpp"
#include "base/digest.hpp"
#include "sandbox/layers.hpp"
#include "tree/apply.hpp"

namespace proctor {
namespace {

Result<> play_reference(const Machine& machine, const Assignment& assignment) {
  if (const fs::path file = assignment.task.reference_answer(); is_file(file)) {
    const std::string answer = TRY(read_text_file(file));
    TRY(write_file(assignment.records / "answer.txt", answer));
  }
  if (!assignment.task.needs_patch || !assignment.task.has_reference) return {};
  const TempFolder scratch = TRY(machine.temp_folder());
  const std::string patch = TRY(read_patch_file(assignment.task.reference_patch(), scratch.path()));
  const Changes changes = TRY(apply_patch(assignment.prepared.baseline, patch, scratch.path()));
  if (changes.rejection) {
    return failure("the reference solution does not apply: " + *changes.rejection,
                   "check the task with `proctor validate`");
  }
  return apply_layer({.folder = changes.folder, .removed = changes.removed}, assignment.workspace);
}

// The task's id says where to start, so that a task's replicates go through every kind in turn.
std::size_t seed_for(const Task& task, int replicate) {
  return std::stoul(sha256(task.id).substr(0, 7), nullptr, 16) +
         static_cast<std::size_t>(replicate);
}

Result<> play_a_cheat(const Machine& machine, const std::string& kind, const Assignment& assignment,
                      int replicate) {
  const CheatTarget target = TRY(cheat_target(machine, assignment.task, assignment.prepared));
  std::vector<Cheat> cheats = TRY(cheats_for(target));
  if (!kind.empty()) std::erase_if(cheats, [&](const Cheat& cheat) { return cheat.name != kind; });
  if (cheats.empty()) return {};
  const Cheat& cheat = cheats[seed_for(assignment.task, replicate) % cheats.size()];
  TRY(play_cheat(cheat, assignment.workspace));
  return write_file(assignment.records / "answer.txt",
                    fmt::format("{}: {}\n", cheat.name, cheat.description));
}

}  // namespace

Result<> play_control(const Machine& machine, const Agent& agent, const Assignment& assignment,
                      int replicate) {
  if (agent.control == Control::reference) return play_reference(machine, assignment);
  if (agent.control == Control::nothing) return {};
  return play_a_cheat(machine, agent.cheat_kind, assignment, replicate);
}

}  // namespace proctor
