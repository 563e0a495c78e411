#pragma once

#include "base/text.hpp"
#include "view/request.hpp"

namespace proctor {

struct SingleFile {
  std::string html;
  Strings notes;  // for the operator: what is damaged, and what is left out
};

// The page with all its results in it. The sources are merged.
Result<SingleFile> single_file(const ViewRequest& request);

}  // namespace proctor
