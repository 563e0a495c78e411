#include "formats/agentclash_case.hpp"

#include <fmt/format.h>

#include "answer/pattern.hpp"
#include "base/files.hpp"

namespace proctor::agentclash {
namespace {

const Json& entry_with_key(const Json& list, std::string_view key) {
  const auto found =
      std::ranges::find_if(list, [&](const Json& entry) { return member(entry, "key") == key; });
  return found == list.end() ? member(list, "") : *found;
}

// By names and indices. Null if they lead nowhere.
const Json& value_beneath(const Json& value, std::span<const std::string_view> steps) {
  const Json* found = &value;
  for (const std::string_view step : steps) {
    const std::int64_t index = parse_integer(step).value_or(-1);
    const bool is_item = found->is_array() && index >= 0 && index < std::ssize(*found);
    found = is_item ? &found->at(index) : &member(*found, step);
  }
  return *found;
}

// An expectation may stand for an input.
const Json& value_of_entry(const Json& item, std::string_view list, std::string_view key) {
  const Json& entry = entry_with_key(member(item, list), key);
  const std::string source = text_member(entry, "source");
  const Json& holder = source.starts_with("input:") && !entry.contains("value")
                           ? entry_with_key(member(item, "inputs"), trim(source).substr(6))
                           : entry;
  return member(holder, holder.contains("value") ? "value" : "path");
}

void add_once(Strings& remarks, std::string remark) {
  if (std::ranges::count(remarks, remark) == 0) remarks.push_back(std::move(remark));
}

}  // namespace

std::optional<std::string> PackCase::fixed_evidence(const std::string& reference) const {
  if (reference.starts_with("literal:")) return reference.substr(reference.find(':') + 1);
  const auto steps =
      split(reference == "challenge_input" ? std::string_view("case.payload") : reference, '.');
  if (steps.size() < 2 || steps[0] != "case") return std::nullopt;
  const bool is_payload = steps[1] == "payload";
  if (!is_payload && steps.size() < 3) return std::nullopt;
  const Json& found = value_beneath(is_payload ? member(item.values(), "payload")
                                               : value_of_entry(item.values(), steps[1], steps[2]),
                                    std::span(steps).subspan(is_payload ? 2 : 3));
  return found.is_null() ? std::nullopt : std::optional(as_text(found));
}

std::string PackCase::filled(const std::string& text) const {
  static const SearchPattern placeholder =
      SearchPattern::compile(R"(\{\{\s*([A-Za-z_][A-Za-z0-9_.]*)\s*\}\})").value();
  std::string result;
  std::size_t done = 0;
  for (const Strings& found : placeholder.find_in(text)) {
    std::optional<std::string> value = fixed_evidence("case.inputs." + found[1]);
    if (!value) value = fixed_evidence("case.payload." + found[1]);
    const std::size_t start = text.find(found[0], done);
    result += text.substr(done, start - done) + value.value_or(found[0]);
    done = start + found[0].size();
  }
  return result + text.substr(done);
}

void TaskDraft::note(std::string remark) { add_once(conversion.notes, std::move(remark)); }

void TaskDraft::note_stricter(std::string remark) {
  add_once(conversion.stricter, std::move(remark));
}

Failure cannot_honour(const Settings& where, const std::string& key, std::string_view feature) {
  return bad_input(where.place(key), fmt::format("proctor cannot honour {}", feature),
                   "take it out of the pack, or run this case in AgentClash");
}

bool is_final_output(std::string_view reference) {
  return reference == "final_output" || reference == "run.final_output";
}

Result<std::string> path_in_workspace(const Settings& where, const std::string& path) {
  const fs::path workspace = "/workspace";
  std::string within = (workspace / path).lexically_normal().lexically_relative(workspace);
  if (within.ends_with('/')) within.pop_back();
  if (within == "." || is_plain_relative(within)) return within;
  return cannot_honour(where, "path", fmt::format("a file outside /workspace ({})", path));
}

std::string as_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : json_line(value);
}

}  // namespace proctor::agentclash
