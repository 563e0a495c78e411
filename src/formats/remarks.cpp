#include "formats/remarks.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace proctor {

std::string remarks_section(std::string_view title, const TaskRemarks& remarks) {
  std::vector<std::pair<std::string, Strings>> ids_by_remark;
  for (const auto& [id, own] : remarks) {
    for (const std::string& remark : own) {
      auto found = std::ranges::find(ids_by_remark, remark, [](const auto& e) { return e.first; });
      if (found == ids_by_remark.end()) found = ids_by_remark.insert(found, {remark, {}});
      found->second.push_back(id);
    }
  }
  if (ids_by_remark.empty()) return {};
  std::string text = fmt::format("\n{}\n", title);
  for (const auto& [remark, ids] : ids_by_remark) {
    text += fmt::format("  {}: {}\n",
                        ids.size() > 3 ? counted(ids.size(), "task") : join(ids, ", "), remark);
  }
  return text;
}

std::string refusals_section(std::string_view title, const Refusals& refusals) {
  if (refusals.empty()) return {};
  std::string text = fmt::format("\n{}\n", title);
  for (const auto& [name, reason] : refusals)
    text += fmt::format("  {}: {}\n", name, replace_all(reason, "\n", "\n  "));
  return text;
}

}  // namespace proctor
