#include "grade/listed_tests.hpp"

#include <algorithm>

namespace proctor {
namespace {

bool is_cut_short(const std::string& id) {
  return std::ranges::count(id, '[') > std::ranges::count(id, ']');
}

// An id of the form "file | title" also answers to a name that ends with its title.
bool overlaps(std::string_view name, std::string_view id) {
  const std::size_t bar = id.find(" | ");
  return id.contains(name) || name.contains(id) ||
         (bar != std::string_view::npos && name.ends_with(trim(id.substr(bar + 3))));
}

std::string_view without_quotes(std::string_view name) {
  name = trim(name);
  const bool is_quoted =
      name.size() > 1 && name.front() == name.back() && (name[0] == '"' || name[0] == '\'');
  return is_quoted ? trim(name.substr(1, name.size() - 2)) : name;
}

// One spelling for every way to join a group to its test.
std::string plain_name(std::string_view name) {
  std::string plain = lower_case(without_quotes(name));
  for (const char* joint : {" > ", " | ", "::", "."}) plain = replace_all(plain, joint, "\n");
  std::ranges::replace(plain, '_', ' ');
  const auto doubled =
      std::ranges::unique(plain, [](char a, char b) { return a == ' ' && b == ' '; });
  plain.erase(doubled.begin(), doubled.end());
  return "\n" + plain;
}

}  // namespace

TestResults take_unlisted(const TestList& list, TestResults& results) {
  std::multimap<std::string_view, const TestResult*> by_id;
  for (const TestResult& result : results) by_id.emplace(result.id, &result);
  std::set<std::string> named(list.pass.begin(), list.pass.end());
  named.insert(list.pass_or_skip.begin(), list.pass_or_skip.end());

  TestResults kept;
  for (const std::string& id : named) {
    const bool by_start = !by_id.contains(id) && is_cut_short(id);
    for (auto at = by_id.lower_bound(id); at != by_id.end(); ++at) {
      if (by_start ? !at->first.starts_with(id) : at->first != id) break;
      kept.emplace_back(*at->second).id = id;
    }
  }
  TestResults unlisted;
  for (const TestResult& result : results) {
    if (named.contains(result.id)) continue;
    const auto answers_to = [&](const std::string& name) { return overlaps(name, result.id); };
    (std::ranges::any_of(list.like, answers_to) ? kept : unlisted).push_back(result);
  }
  results = std::move(kept);
  return unlisted;
}

Tallies wanted_of_reference(const TestList& list, const Strings& set_aside, Tallies reference) {
  for (const Strings* ids : {&list.pass, &list.pass_or_skip}) {
    for (const std::string& id : *ids) {
      if (std::ranges::count(set_aside, id) > 0) continue;
      Tally& counts = reference[id];
      const bool is_excused = ids == &list.pass_or_skip && counts.skipped > 0;
      if (counts.passed == 0 && !is_excused) counts = {.passed = 1};
    }
  }
  return reference;
}

Strings names_in_manifest(std::string_view answer) {
  constexpr std::string_view tag = "<<TEST_MANIFEST>>";
  std::size_t at = answer.rfind(tag);
  if (at == std::string_view::npos) return {};
  std::string_view manifest = answer.substr(at + tag.size());
  answer = answer.substr(0, at);
  at = answer.rfind(tag);
  if (at != std::string_view::npos) manifest = answer.substr(at + tag.size());

  Strings names;
  const Json json = parse_json(manifest).value_or(Json());
  for (const Json& test : member(json, "tests")) {
    names.push_back(test.is_string() ? test.get<std::string>() : text_member(test, "name"));
  }
  for (const std::string_view line : split(manifest, '\n')) {
    if (!trim(line).starts_with('-')) continue;
    const std::string_view item = trim(trim(line).substr(1));
    if (!item.starts_with("file:") && item != "tests:") names.emplace_back(without_quotes(item));
  }
  std::erase(names, "");
  return names;
}

bool names_test(std::string_view name, std::string_view id) {
  const std::string given = plain_name(name);
  const std::string whole = plain_name(id);
  // Runners differ in the outer groups that they show. An identifier needs none, and a title one.
  std::size_t start = given.rfind('\n');
  if (start > 0 && trim(name).contains(' ')) start = given.rfind('\n', start - 1);
  const std::string_view ending = std::string_view(given).substr(start);
  // pytest puts a failure's message after the id.
  return whole.ends_with(ending) || given.ends_with(whole) ||
         plain_name(id.substr(0, id.find(" - "))).ends_with(ending);
}

}  // namespace proctor
