#pragma once

#include "base/settings.hpp"
#include "task/task_files.hpp"
#include "terms/answer_rules.hpp"

namespace proctor {

// The keys of an `answer` check, beside those of every check.
Strings answer_keys();

// Fails with the first mistake noted in `check` so far. Patterns, paths and schemas are not
// compiled here: see `vet_answer_rules`.
Result<AnswerRules> read_answer_rules(const Settings& check, const TaskFiles& files);

}  // namespace proctor
