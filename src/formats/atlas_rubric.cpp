#include "formats/atlas_rubric.hpp"

#include <set>

#include <fmt/format.h>

namespace proctor {
namespace {

constexpr const char* atlas_guidance =
    "Say only whether each statement is true of the submitted work, and not whether that is good. "
    "A statement with several parts is true only if all are. What follows \"such as\", \"like\" or "
    "\"for example\" is an illustration, and an equivalent will do.";

struct NumberedTitle {
  std::string number;  // "1.2"; empty if it has none
  std::string text;
};

NumberedTitle split_title(std::string_view title) {
  title = trim(title);
  std::string_view number = title.substr(0, title.find_first_not_of("0123456789."));
  std::string_view text = trim(title.substr(number.size()));
  // "3 files are moved" starts with no number of its own.
  if (!text.starts_with(':') && !number.contains('.')) return {.text = std::string(title)};
  if (text.starts_with(':')) text = trim(text.substr(1));
  if (number.ends_with('.')) number.remove_suffix(1);
  return {.number = std::string(number), .text = std::string(text)};
}

std::string annotation(const Json& entry, const char* key) {
  const std::string value = text_member(member(entry, "annotations"), key);
  return lower_case(value.empty() ? text_member(entry, key) : value);
}

std::string unused_name(const std::string& wanted, std::set<std::string>& taken) {
  std::string name = wanted;
  for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}-{}", wanted, copy);
  return name;
}

}  // namespace

Result<Json> convert_atlas_rubric(const fs::path& file, std::string_view kind,
                                  Conversion& conversion) {
  const Json entries = TRY(read_json_file(file));
  if (!entries.is_array())
    return bad_input({.file = file}, "the rubric is not a list",
                     "write it as a JSON list of entries");
  Json items = Json::array();
  std::set<std::string> names;
  std::map<std::string, std::string> axes;
  std::string latest_axis;
  for (const Json& entry : entries) {
    const auto [number, text] = split_title(text_member(entry, "title"));
    if (text.empty())
      return bad_input({.file = file}, "an entry has no title",
                       R"(give each entry its statement as "title")");
    const std::string type = annotation(entry, "type");
    if (type == "high level intent") {
      latest_axis = axes[number] = lower_case(text);
      ++conversion.counts[fmt::format("{} rubrics, headings", kind)];
      continue;
    }
    const std::string importance = annotation(entry, "importance");
    if (!importance.empty() && importance != "must have" && importance != "nice to have") {
      return bad_input({.file = file}, fmt::format("an item's importance is \"{}\"", importance),
                       suggest(importance, {"must have", "nice to have"}));
    }
    const bool is_negative = type.contains("negative");
    const std::string weight = importance == "nice to have" ? "nice-to-have" : "must-have";
    Json item{
        {"name", unused_name(number.empty() ? std::to_string(items.size() + 1) : number, names)},
        {"text", text},
        {"kind", weight}};
    if (is_negative) item["negative"] = true;
    const auto heading = axes.find(number.substr(0, number.find('.')));
    if (!axes.empty()) item["axis"] = heading == axes.end() ? latest_axis : heading->second;
    items.push_back(std::move(item));
    ++conversion.counts[fmt::format("{} rubrics, {}{} items", kind, is_negative ? "negative " : "",
                                    weight)];
  }
  return Json{{"guidance", atlas_guidance}, {"item", std::move(items)}};
}

}  // namespace proctor
