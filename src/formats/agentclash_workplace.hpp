#pragma once

#include "formats/agentclash_case.hpp"

// What a case gives the agent, and where the agent works.
namespace proctor::agentclash {

// prompt.md and repo/. The case's expectations are in neither.
Result<> add_prompt_and_files(const PackCase& source, const Settings& challenge, TaskDraft& draft);
// A task's [environment], from the pack's `version`.
Result<Json> environment_for(const Settings& version, TaskDraft& draft);
// A task's [limits].
Json limits_for(const PackCase& source, TaskDraft& draft);

}  // namespace proctor::agentclash
