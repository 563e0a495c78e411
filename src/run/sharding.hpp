#pragma once

#include "run/lineup.hpp"

namespace proctor {

// Keeps the tasks of the shard that `text` names, as in "2/4". A task's trials stay together, so
// its agents meet the same machine, and only one shard builds what it needs.
Result<> take_shard(std::string_view text, std::optional<int> replicates, Entries& entries);

}  // namespace proctor
