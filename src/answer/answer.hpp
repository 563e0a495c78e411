#pragma once

#include "terms/answer_rules.hpp"

namespace proctor {

// A pattern, step, path or schema that cannot be used is bad input.
Result<> vet_answer_rules(const AnswerRules& rules);

// One result for each rule, in the order of their members. The answer may be any bytes. A rule that
// vetting would refuse does not hold.
std::vector<RuleResult> check_answer(const AnswerRules& rules, std::string_view answer);

}  // namespace proctor
