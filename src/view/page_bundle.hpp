#pragma once

#include <string_view>

namespace proctor {

// web/, as one HTML file that has no results in it yet.
std::string_view bundled_page();

}  // namespace proctor
