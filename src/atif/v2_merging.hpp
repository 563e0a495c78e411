#pragma once

#include "atif/values.hpp"

namespace proctor::atif {

// Adds what a later event says of an object to what is known of it, and fills in the `type` of each
// content part and canonical action. `object` is as for `v2_fields_of`.
// Requires: `later` has been through `check_record`.
void merge_object(std::string_view object, Json& known, const Json& later);

// Sets a field to a time, unless it has an earlier one; or unless it has a later one.
void keep_earliest(Json& object, const char* field, const Json& time);
void keep_latest(Json& object, const char* field, const Json& time);

}  // namespace proctor::atif
