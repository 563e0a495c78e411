#pragma once

#include <span>

#include "atif/values.hpp"

// The objects of ATIF v2, and the fields of each.
namespace proctor::atif {

// An event may give part of an object, which later events complete.
enum class Need : std::uint8_t { never, once_consolidated, always };

// How a later event's value joins an earlier one's.
enum class Joining : std::uint8_t { replace, by_field, by_key, by_name, append };

struct Shape {
  ValueKind kind;
  std::string_view holds;  // the object that the value is, or that its entries are
  Joining joining = Joining::replace;
};

struct V2Field {
  V2Field(std::string_view name, Shape shape, Need need = Need::never)
      : name(name), shape(shape), need(need) {}
  V2Field(std::string_view name, ValueKind kind, Need need = Need::never)
      : V2Field(name, Shape{.kind = kind}, need) {}

  std::string_view name;
  Shape shape;
  Need need;
};

// Requires: `object` is a record's type and " record", or is what some field holds.
std::span<const V2Field> v2_fields_of(std::string_view object);
// Null if it has no such field.
const V2Field* find_v2_field(std::string_view object, std::string_view name);

// The fields of a content part, or of a canonical action, that say which sort it is.
Strings variants_in(std::string_view object, const Json& value);
// What its `type` should be. Requires: it is of one sort.
std::string derived_type(std::string_view object, const Json& value);

}  // namespace proctor::atif
