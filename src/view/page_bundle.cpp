#include "view/page_bundle.hpp"

namespace proctor {

std::string_view bundled_page() {
  // web/bundle.cjs writes this string literal.
  return
#include "page.inc"
      ;
}

}  // namespace proctor
