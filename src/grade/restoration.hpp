#pragma once

#include "grade/check.hpp"

namespace proctor {

// How much of a submission is set aside, so that it cannot choose how it is judged.
enum class Restore : std::uint8_t {
  nothing,
  runner_files,     // as in the base, unless the reference solution changes them too
  reference_tests,  // those and the tests, as the reference solution has them
  base_tests,       // those and the tests, as the base has them
};

// The layer that does that, over the submission's changes. Its files go in `folder`.
Result<Layer> restoring_layer(const Subject& subject, Restore restore, const fs::path& folder);

}  // namespace proctor
