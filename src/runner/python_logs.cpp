#include <algorithm>

#include "runner/log_dialects.hpp"

namespace proctor {
namespace {

Strings words_in_line(std::string_view line) {
  constexpr std::string_view blanks = " \t\v\f";
  Strings words;
  for (std::size_t at = line.find_first_not_of(blanks); at != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(blanks, at);
    words.emplace_back(line.substr(at, end - at));
    at = line.find_first_not_of(blanks, end);
  }
  return words;
}

std::optional<TestStatus> pytest_status(std::string_view word) {
  if (word == "PASSED" || word == "XFAIL") return TestStatus::passed;
  if (word == "FAILED" || word == "ERROR") return TestStatus::failed;
  if (word == "SKIPPED") return TestStatus::skipped;
  return std::nullopt;
}

// Of a line of `pytest -rA`, which starts with the status. "SKIPPED [3] file" names no test.
std::optional<TestStatus> summary_status(std::string_view line, const Strings& words) {
  static const RE2 count(R"(\[\d+\])");
  if (words.size() < 2 || !line.starts_with(words[0])) return std::nullopt;
  if (words[0] == "SKIPPED" && RE2::FullMatch(words[1], count)) return std::nullopt;
  return pytest_status(words[0]);
}

// An id ends at its first space.
LogDialect pytest_summary(std::string (*rename)(const std::string&)) {
  return [rename](const LogLines& lines, SeenTests& seen) {
    for (const std::string_view line : lines) {
      const Strings words = words_in_line(line);
      if (const auto status = summary_status(line, words)) seen.add(rename(words[1]), *status);
    }
  };
}

std::string as_printed(const std::string& id) { return id; }

// A parameter that is an absolute path keeps only its last part.
std::string without_folders(const std::string& id) {
  const std::size_t open = id.find('[');
  const std::size_t close = id.rfind(']');
  if (close == std::string::npos || close < open) return id;
  std::string parameter = id.substr(open + 1, close - open - 1);
  if (parameter.starts_with('/') && !parameter.starts_with("//") && !parameter.contains('*')) {
    parameter.erase(0, parameter.rfind('/'));
  }
  return id.substr(0, open + 1) + parameter + "]";
}

std::string with_numbered_buttons(const std::string& id) {
  return replace_all(replace_all(id, "MouseButton.LEFT", "1"), "MouseButton.RIGHT", "3");
}

// Ids keep their spaces, and older versions put the status last.
void read_coloured_pytest(const LogLines& lines, SeenTests& seen) {
  static const RE2 colour_or_control(R"(\[\d+m|[\x01-\x1f])");
  for (const std::string_view printed : lines) {
    std::string line(printed);
    RE2::GlobalReplace(&line, colour_or_control, "");
    if (line.starts_with("FAILED")) line = line.substr(0, line.find(" - "));
    const Strings words = words_in_line(line);
    if (words.size() < 2) continue;
    if (const auto first = summary_status(line, words)) {
      seen.add(join({words.begin() + 1, words.end()}, " "), *first);
    } else if (const auto last = pytest_status(words.back()); last && !line.ends_with(' ')) {
      seen.add(join({words.begin(), words.end() - 1}, " "), *last);
    }
  }
}

void read_seaborn(const LogLines& lines, SeenTests& seen) {
  for (const std::string_view line : lines) {
    const Strings words = words_in_line(line);
    if (words.size() < 2) continue;
    if (line.starts_with("FAILED")) {
      seen.add(words[1], TestStatus::failed);
    } else if (line.contains(" PASSED ")) {
      if (words[1] == "PASSED") seen.add(words[0], TestStatus::passed);
    } else if (line.starts_with("PASSED")) {
      seen.add(words[1], TestStatus::passed);
    }
  }
}

void read_sympy(const LogLines& lines, SeenTests& seen) {
  static const RE2 heading_of_failure(R"( (.*\.py:.*) )");
  static const RE2 result(R"(^(test_\S*)(?:\s.*)? (ok|E|F)$)");
  for (const std::string_view line : lines) {
    if (const auto heading = groups_in(line, heading_of_failure)) {
      seen.add(heading->at(0), TestStatus::failed);
    }
    if (const auto found = groups_in(trim(line), result)) {
      seen.add(found->at(0), found->at(1) == "ok" ? TestStatus::passed : TestStatus::failed);
    }
  }
}

void read_unittest_line(std::string_view line, SeenTests& seen) {
  // A migration's progress can share the line with a test.
  static const RE2 passed(
      R"(^(?:Applying sites\.0002_alter_domain_unique\.\.\.)?(.*) \.\.\. (?:ok| ?OK)$)");
  static const RE2 failed(R"(^(.*) \.\.\. (?:FAIL|ERROR)$)");
  static const RE2 heading_of_failure(R"(^(?:FAIL|ERROR):\S*\s+(\S+))");
  if (const auto found = groups_in(line, passed)) seen.add(found->at(0), TestStatus::passed);
  if (const std::size_t at = line.find(" ... skipped"); at != std::string_view::npos) {
    seen.add(line.substr(0, at), TestStatus::skipped);
  }
  for (const RE2* pattern : {&failed, &heading_of_failure}) {
    if (const auto found = groups_in(line, *pattern)) seen.add(found->at(0), TestStatus::failed);
  }
}

// What a test prints can come between its name and its "ok".
void read_django(const LogLines& lines, SeenTests& seen) {
  // Its output hides its result, so SWE-bench takes it as passed wherever it is named.
  constexpr std::string_view always_passed = "--version is equivalent to version";
  std::optional<std::string_view> latest;
  std::optional<std::string_view> cut_by_banner;
  std::string_view previous;
  for (const std::string_view printed : lines) {
    const std::string_view line = trim(printed);
    if (line.contains(always_passed)) seen.add(always_passed, TestStatus::passed);
    if (line.contains(" ... ")) latest = line.substr(0, line.find(" ... "));
    if (line.contains(" ... Testing against Django installed in ")) cut_by_banner = latest;
    read_unittest_line(line, seen);
    if (latest && line.starts_with("ok")) seen.add(*latest, TestStatus::passed);
    if (cut_by_banner && line == "ok" && previous.ends_with(" silenced).")) {
      seen.add(*cut_by_banner, TestStatus::passed);
      cut_by_banner.reset();
    }
    previous = line;
  }
}

}  // namespace

LogDialects python_dialects() {
  LogDialects dialects{{"django", read_django},
                       {"matplotlib", pytest_summary(with_numbered_buttons)},
                       {"seaborn", read_seaborn},
                       {"sympy", read_sympy}};
  for (const char* name :
       {"pytest", "astroid", "flask", "marshmallow", "pvlib", "pyvista", "sqlfluff", "xarray"}) {
    dialects[name] = pytest_summary(as_printed);
  }
  for (const char* name : {"pytest_options", "pydicom", "pylint", "requests"}) {
    dialects[name] = pytest_summary(without_folders);
  }
  for (const char* name : {"pytest_v2", "astropy", "scikit", "sphinx"}) {
    dialects[name] = read_coloured_pytest;
  }
  return dialects;
}

}  // namespace proctor
