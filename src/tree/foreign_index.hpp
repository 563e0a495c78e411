#pragma once

#include "tree/listing.hpp"

namespace proctor {

// The paths that the repository at `folder` tracks, without their blobs; none if there is no such
// repository. Only its index is read. `scratch` is a folder to work in.
Result<Listing> tracked_in(const fs::path& folder, const fs::path& scratch);

}  // namespace proctor
