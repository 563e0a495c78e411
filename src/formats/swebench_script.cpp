#include "formats/swebench_script.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "runner/swebench_log.hpp"

namespace proctor {
namespace {

// How many of the lines after the first belong to a here-document that it opens.
std::size_t here_document_length(std::span<const std::string_view> lines) {
  const std::size_t opening = lines[0].find("<<");
  if (opening == std::string_view::npos) return 0;
  std::string_view word = lines[0].substr(opening);
  word.remove_prefix(std::min(word.find_first_not_of("<- '\"\\"), word.size()));
  word = word.substr(0, word.find_first_of(" '\";|&>)"));
  if (word.empty()) return 0;
  const auto end = std::ranges::find(lines.subspan(1), word);
  return end == lines.end() ? 0 : static_cast<std::size_t>(end - lines.begin());
}

bool only_displays(std::string_view line) {
  if (line.find_first_of(";&|>") != std::string_view::npos || line.contains("--quiet"))
    return false;
  return line == "git status" || line == "git show" || line == "git diff" ||
         line.starts_with("git diff ") || line.starts_with("git -c core.fileMode=false diff");
}

}  // namespace

Result<std::string> adapt_eval_script(std::string_view script, const ScriptChanges& changes) {
  constexpr std::size_t shortest_commit = 7;
  const std::vector<std::string_view> lines = split(trim(script), '\n');
  std::string adapted = "#!/bin/bash\nset -uxo pipefail\n";
  bool has_started = false;
  bool has_ended = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::string line(lines[i]);
    if (line == "#!/bin/bash" || line == "set -uxo pipefail" || only_displays(line)) continue;
    if (changes.base_commit.size() >= shortest_commit)
      line = replace_all(line, changes.base_commit, "HEAD");
    if (!has_started && line.contains(start_of_test_output)) {
      has_started = true;
      adapted += changes.before_tests;
    }
    if (has_started && !has_ended && line.contains(end_of_test_output)) {
      has_ended = true;
      line = fmt::format("tests_status=$?\n{}\necho \"{}$tests_status\"", line, test_exit_code);
    }
    adapted += line + "\n";
    for (std::size_t left = here_document_length(std::span(lines).subspan(i)); left > 0; --left) {
      adapted.append(lines[++i]).append("\n");
    }
  }
  if (has_ended) return adapted;
  return bad_input({},
                   fmt::format("its eval_script has no line with \"{}\"",
                               has_started ? end_of_test_output : start_of_test_output),
                   "SWE-bench cannot grade it either: put the two markers around the test command");
}

}  // namespace proctor
