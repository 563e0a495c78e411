#pragma once

#include "formats/imported_pack.hpp"

namespace proctor {

// A SWE-Atlas rubrics.json as the settings of a rubric file. Headings become the axes of the items
// that are numbered beneath them. Adds to the conversion's counts, under the name of the task's
// kind.
Result<Json> convert_atlas_rubric(const fs::path& file, std::string_view kind,
                                  Conversion& conversion);

}  // namespace proctor
