#pragma once

#include "formats/imported_pack.hpp"

namespace proctor::agentclash {

// Writes a task for each case of a challenge pack, and the pack's scorecard.
Result<ImportAccount> import_pack(const fs::path& file, const fs::path& output);

}  // namespace proctor::agentclash
