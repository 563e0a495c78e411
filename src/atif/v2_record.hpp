#pragma once

#include "atif/values.hpp"

namespace proctor::atif {

// ATIF v2 holds writers to more than it lets readers insist on.
enum class Strictness : std::uint8_t { of_a_validator, of_a_reader };

struct Findings {
  // A breach that a reader bears with. `instead` says what it does then.
  void prefer(bool holds, std::string_view path, std::string_view otherwise,
              std::string_view instead);

  Strictness strictness = Strictness::of_a_validator;
  Breaches problems;
  Breaches notes;
};

bool is_record_type(std::string_view type);

// Holds one record to the fields of its type. If no problem is found, it is left with known fields
// alone, none of them null, and each of the right kind. Requires: `is_record_type` of its type.
void check_record(Json& record, const std::string& path, Findings& findings);

}  // namespace proctor::atif
