#pragma once

#include "base/settings.hpp"
#include "formats/imported_pack.hpp"

// One case of an AgentClash challenge pack, on its way to being a task.
namespace proctor::agentclash {

struct PackCase {
  Settings spec;  // the pack's evaluation_spec
  Settings item;  // the case, in its input set

  // What the pack holds under a reference such as "case.payload.a.0" or "literal:text". Nothing
  // if it names the agent's work, or leads nowhere.
  [[nodiscard]] std::optional<std::string> fixed_evidence(const std::string& reference) const;
  // With each {{name}} that the case has a value for filled in.
  [[nodiscard]] std::string filled(const std::string& text) const;
};

// What the parts of the import add to.
struct TaskDraft {
  Json checks = Json::array();
  std::map<std::string, std::string> files;  // by their paths in the task's folder
  Conversion conversion;

  // Each says a thing once, however often it is called.
  void note(std::string remark);
  void note_stricter(std::string remark);
};

// Refuses the task, for a feature that proctor has nothing like.
Failure cannot_honour(const Settings& where, const std::string& key, std::string_view feature);

bool is_final_output(std::string_view reference);
// From the top of the workspace, which is ".". A path outside it refuses the task.
Result<std::string> path_in_workspace(const Settings& where, const std::string& path);
// Text as it is, and any other value as JSON.
std::string as_text(const Json& value);

}  // namespace proctor::agentclash
