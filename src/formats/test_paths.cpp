#include "formats/test_paths.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/glob.hpp"

namespace proctor {
namespace {

std::string glob_for_file(std::string_view path) {
  std::string glob;
  for (const char c : path) {
    glob += c == '*' || c == '?' || c == '[' ? fmt::format("[{}]", c) : std::string(1, c);
  }
  return glob;
}

}  // namespace

Strings paths_in_patch(std::string_view patch) {
  constexpr std::string_view heading = "diff --git a/";
  std::set<std::string> paths;
  std::string_view previous;
  for (const std::string_view line : split(patch, '\n')) {
    const std::size_t second = line.find(" b/");
    if (line.starts_with(heading) && second != std::string_view::npos) {
      paths.emplace(line.substr(heading.size(), second - heading.size()));
      paths.emplace(trim(line.substr(second + 3)));
    } else if (previous.starts_with("--- ") && line.starts_with("+++ b/")) {
      paths.emplace(trim(line.substr(0, line.find('\t')).substr(6)));
    }
    previous = line;
  }
  return {paths.begin(), paths.end()};
}

Strings test_paths_for(const Strings& files, Strings globs, std::string_view reference_patch) {
  const Strings solved = paths_in_patch(reference_patch);
  const auto covers_solution = [&](const std::string& glob) {
    return std::ranges::any_of(solved, [&](const auto& path) { return glob_matches(glob, path); });
  };
  std::erase_if(globs, covers_solution);
  for (const std::string& file : files) {
    if (!is_plain_relative(file) || any_glob_matches(globs, file)) continue;
    if (!covers_solution(glob_for_file(file))) globs.push_back(glob_for_file(file));
  }
  // An empty list would stand for every runner's conventions.
  if (globs.empty()) globs.emplace_back("**/no-file-is-a-test");
  return globs;
}

}  // namespace proctor
