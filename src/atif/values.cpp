#include "atif/values.hpp"

#include <fmt/format.h>

#include "base/unicode.hpp"

namespace proctor::atif {

bool is_label(const Json& value) {
  return value.is_string() && !value.get_ref<const std::string&>().empty();
}

void Breaches::expect(bool holds, std::string_view path, std::string_view otherwise) {
  constexpr std::size_t most = 100;
  if (holds || list_.size() >= most) return;
  list_.push_back(printable(fmt::format("{} {}", abridge(path, 200), otherwise)));
}

bool has_field(const Json& object, std::string_view name) {
  return !member(object, name).is_null();
}

const Json& list_member(const Json& object, std::string_view name) {
  static const Json none = Json::array();
  return member(object, name).is_array() ? member(object, name) : none;
}

std::size_t bytes_in(const Json& value) {
  std::size_t bytes = sizeof value;
  if (value.is_string()) bytes += value.get_ref<const std::string&>().size();
  for (auto it = value.begin(); value.is_structured() && it != value.end(); ++it)
    bytes += bytes_in(*it) + (value.is_object() ? it.key().size() : 0);
  return bytes;
}

}  // namespace proctor::atif
