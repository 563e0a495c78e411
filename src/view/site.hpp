#pragma once

#include "base/cancellation.hpp"
#include "base/text.hpp"
#include "view/request.hpp"

namespace proctor {

struct WrittenSite {
  Strings pages;  // within the site, newest first
  Strings notes;  // for the operator
};

// Writes index.html, feed.xml and results/, in place of any that it wrote before. It leaves the
// folder's other files alone.
Result<WrittenSite> write_site(const ViewRequest& request, const fs::path& folder,
                               const Cancellation& cancellation);

}  // namespace proctor
