#pragma once

#include "base/cancellation.hpp"
#include "view/about.hpp"
#include "view/request.hpp"
#include "view/source.hpp"

namespace proctor {

// What the hub and the feed say of a page.
struct SitePage {
  std::string title;
  Json report;
  Strings notes;  // for the operator
};

// Writes the page of one run or release, with its evidence and downloads, in a new folder.
Result<SitePage> write_site_page(const ViewSource& source, const OwnWords& words,
                                 const ViewRequest& request, const fs::path& folder,
                                 const Cancellation& cancellation);

}  // namespace proctor
