#pragma once

#include <span>

#include "atif/values.hpp"

// The objects of ATIF v1, and the fields of each.
namespace proctor::atif {

struct V1Field {
  std::string_view name;
  ValueKind kind;
  std::string_view holds;  // the object that the value is, or that its items are; empty for neither
  bool required = false;
  int since = 0;  // the minor version that brought it
};

// Requires: `name` is "trajectory", or is what some field holds.
std::span<const V1Field> v1_fields_of(std::string_view name);

}  // namespace proctor::atif
