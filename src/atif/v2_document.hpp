#pragma once

#include "atif/v2_record.hpp"

namespace proctor::atif {

// The lines of a document of ATIF v2. The first is its `meta`, and no other is.
using Records = std::vector<Json>;

struct Document {
  Records records;  // of no use if there is a problem
  Strings problems;
  Strings notes;
};

// Whether the first line is a record, and so no start of ATIF v1.
bool is_v2(std::string_view text);
Document read_document(std::string_view text, Strictness strictness);
bool holds_events(const Records& records);

}  // namespace proctor::atif
