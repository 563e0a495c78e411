#pragma once

#include "base/settings.hpp"
#include "task/task_files.hpp"
#include "terms/answer_rules.hpp"

namespace proctor {

// Beside those of every check.
Strings answer_keys();

// Reads `matches`, `contains`, `json_schema`, `json_path`, `equals` and `file`. Fails with the
// first mistake noted in `check` so far. Patterns, paths and schemas are not compiled here: see
// `vet_answer_rules`.
Result<AnswerRules> read_answer_rules(const Settings& check, const TaskFiles& files);

}  // namespace proctor
