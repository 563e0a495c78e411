#pragma once

#include "base/json.hpp"
#include "base/text.hpp"

namespace proctor::atif {

// How the document breaks the version of ATIF v1 that it names.
Strings v1_problems(const Json& document);

}  // namespace proctor::atif
