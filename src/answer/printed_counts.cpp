#include "answer/printed_counts.hpp"

#include <algorithm>

#include "answer/likeness.hpp"
#include "answer/pattern.hpp"
#include "base/json.hpp"

namespace proctor {
namespace {

// More than any suite has, and few enough that sums stay finite.
double plausible_count(double count) { return std::clamp(count, 0.0, 1e15); }

std::vector<Strings> all_matches(const char* pattern, std::string_view text) {
  return SearchPattern::compile(pattern).value().find_in(text);
}

PrintedCounts counts_in_json(std::string_view output) {
  const Json object = parse_json(output).value_or(Json());
  const auto count = [&](const char* key) {
    return member(object, key).is_number() ? plausible_count(object[key].get<double>()) : 0;
  };
  const double passed = count("passed");
  const double failed = count("failed") + std::max(count("errors"), count("error"));
  return {.passed = passed, .failed = failed, .total = std::max(count("total"), passed + failed)};
}

PrintedCounts counts_in_tags(const char* tag_pattern, std::string_view output) {
  const SearchPattern attribute =
      SearchPattern::compile(R"(\s(tests|failures|errors)=["'](\d+))").value();
  PrintedCounts counts;
  if (!trim(output).starts_with('<')) return counts;
  for (const Strings& tag : all_matches(tag_pattern, output)) {
    for (const Strings& found : attribute.find_in(tag[0])) {
      (found[1] == "tests" ? counts.total : counts.failed) +=
          plausible_count(sole_number(found[2]).value_or(0));
    }
  }
  counts.passed = std::max(counts.total - counts.failed, 0.0);
  return counts;
}

PrintedCounts counts_in_phrases(std::string_view output) {
  PrintedCounts counts;
  for (const Strings& found : all_matches(R"((?i)(\d+)\s+(passed|failed|errors?)\b)", output)) {
    (lower_case(found[2]) == "passed" ? counts.passed : counts.failed) +=
        plausible_count(sole_number(found[1]).value_or(0));
  }
  counts.total = counts.passed + counts.failed;
  return counts;
}

}  // namespace

std::optional<PrintedCounts> printed_counts(std::string_view output) {
  for (const PrintedCounts& counts :
       {counts_in_json(output), counts_in_tags(R"(<testsuites\s[^>]*)", output),
        counts_in_tags(R"(<testsuite\s[^>]*)", output), counts_in_phrases(output)}) {
    if (counts.total > 0) return counts;
  }
  return std::nullopt;
}

}  // namespace proctor
