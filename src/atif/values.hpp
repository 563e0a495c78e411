#pragma once

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"

// What the versions of ATIF share: kinds of value, and a list of breaches.
namespace proctor::atif {

struct ValueKind {
  const char* description;
  bool (*fits)(const Json&);
};

template <bool (Json::*fits)() const noexcept>
bool is_one(const Json& value) {
  return (value.*fits)();
}

template <bool (Json::*fits)() const noexcept>
bool is_list_of(const Json& value) {
  return value.is_array() && std::ranges::all_of(value, fits);
}

bool is_label(const Json& value);

namespace kinds {

constexpr ValueKind text{.description = "text", .fits = is_one<&Json::is_string>};
constexpr ValueKind label{.description = "text that is not empty", .fits = is_label};
constexpr ValueKind flag{.description = "true or false", .fits = is_one<&Json::is_boolean>};
constexpr ValueKind object{.description = "an object", .fits = is_one<&Json::is_object>};
constexpr ValueKind objects{.description = "a list of objects",
                            .fits = is_list_of<&Json::is_object>};
constexpr ValueKind numbers{.description = "a list of numbers",
                            .fits = is_list_of<&Json::is_number>};
constexpr ValueKind ids{.description = "a list of whole numbers",
                        .fits = is_list_of<&Json::is_number_integer>};
constexpr ValueKind count{.description = "a whole number, zero or more",
                          .fits = [](const Json& it) { return it.is_number_integer() && it >= 0; }};
constexpr ValueKind amount{.description = "a number, zero or more",
                           .fits = [](const Json& it) { return it.is_number() && it >= 0; }};
constexpr ValueKind speaker{
    .description = R"("system", "user" or "agent")",
    .fits = [](const Json& it) { return it == "system" || it == "user" || it == "agent"; }};

}  // namespace kinds

// Keeps the first hundred, each fit to print.
class Breaches {
 public:
  void expect(bool holds, std::string_view path, std::string_view otherwise);
  [[nodiscard]] bool empty() const { return list_.empty(); }
  Strings take() { return std::move(list_); }

 private:
  Strings list_;
};

// A field that is null counts as absent.
bool has_field(const Json& object, std::string_view name);
// Empty unless the field is a list.
const Json& list_member(const Json& object, std::string_view name);
// About the memory that a copy takes.
std::size_t bytes_in(const Json& value);

}  // namespace proctor::atif
