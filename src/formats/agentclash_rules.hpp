#pragma once

#include "formats/agentclash_case.hpp"

namespace proctor::agentclash {

// Whether validators of this type look only at a text.
bool is_text_validator(const std::string& type);

// The rules of the `answer` check that asks what the validator asks. Requires: it is of such a
// type.
Result<Json> answer_rules_for(const PackCase& source, const Settings& validator);

}  // namespace proctor::agentclash
