#include "atif/v2_merging.hpp"

#include "atif/v2_fields.hpp"
#include "base/time.hpp"

namespace proctor::atif {
namespace {

Json typed_copy(std::string_view object, const Json& value) {
  Json copy;
  merge_object(object, copy, value);
  return copy;
}

// The text of a part that a stream may have cut anywhere, or null.
std::string* joinable_text(Json& part) {
  if (!member(part, "truncated_fields").empty() || !member(part, "extensions").empty())
    return nullptr;
  Json& holder = part.contains("reasoning") ? part["reasoning"] : part;
  if (!holder.contains("text") || holder.contains("signature")) return nullptr;
  return holder["text"].get_ptr<std::string*>();
}

bool is_summarized(const Json& part) {
  return member(member(part, "reasoning"), "summarized") == true;
}

bool join_parts(Json& last, Json& next) {
  std::string* start = joinable_text(last);
  const std::string* rest = joinable_text(next);
  if (start == nullptr || rest == nullptr || last["type"] != next["type"] ||
      is_summarized(last) != is_summarized(next))
    return false;
  *start += *rest;
  return true;
}

void append_entries(std::string_view object, Json& known, const Json& later) {
  if (known.is_null()) known = Json::array();
  for (const Json& entry : later) {
    Json next = object.empty() ? entry : typed_copy(object, entry);
    if (object != "part" || known.empty() || !join_parts(known.back(), next))
      known.push_back(std::move(next));
  }
}

void merge_by_name(std::string_view object, Json& known, const Json& later) {
  const auto name_of = [](const Json& entry) -> const Json& { return member(entry, "name"); };
  if (known.is_null() || std::ranges::count(later, Json(), name_of) > 0) {
    known = later;
    return;
  }
  for (const Json& entry : later) {
    const auto same = std::ranges::find(known, name_of(entry), name_of);
    merge_object(object, same == known.end() ? known.emplace_back() : *same, entry);
  }
}

void merge_value(const Shape& shape, Json& known, const Json& later) {
  switch (shape.joining) {
    case Joining::by_field: merge_object(shape.holds, known, later); break;
    case Joining::by_key: known.update(later); break;
    case Joining::by_name: merge_by_name(shape.holds, known, later); break;
    case Joining::append: append_entries(shape.holds, known, later); break;
    case Joining::replace:
      if (!later.is_array() || shape.holds.empty()) {
        known = later;
      } else {
        known = Json::array();
        append_entries(shape.holds, known, later);
      }
  }
}

// A canonical action is of one sort, which a later event may change. Its `mcp` goes with any.
void leave_one_variant(Json& known, const Json& later) {
  const std::string wanted = variants_in("canonical", later).at(0);
  for (const std::string& variant : variants_in("canonical", known)) {
    if (variant != wanted && variant != "mcp" && wanted != "mcp") known.erase(variant);
  }
}

std::optional<Moment> moment_of(const Json& time) {
  return time.is_string() ? parse_moment(time.get_ref<const std::string&>()) : std::nullopt;
}

}  // namespace

void merge_object(std::string_view object, Json& known, const Json& later) {
  if (known.is_null()) known = Json::object();
  if (object == "canonical") leave_one_variant(known, later);
  for (const auto& [name, value] : later.items())
    merge_value(find_v2_field(object, name)->shape, known[name], value);
  if (object == "canonical" || (object == "part" && !known.contains("type")))
    known["type"] = derived_type(object, known);
}

void keep_earliest(Json& object, const char* field, const Json& time) {
  if (time.is_null()) return;
  if (!object.contains(field) || moment_of(time) < moment_of(object[field])) object[field] = time;
}

void keep_latest(Json& object, const char* field, const Json& time) {
  if (moment_of(time) > moment_of(member(object, field))) object[field] = time;
}

}  // namespace proctor::atif
