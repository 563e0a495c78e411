#include <algorithm>

#include <pugixml.hpp>

#include "base/json.hpp"
#include "runner/log_dialects.hpp"
#include "runner/readers.hpp"

namespace proctor {
namespace {

TestStatus passed_if(bool passed) { return passed ? TestStatus::passed : TestStatus::failed; }

// A group's name is repeated in the id of each of its tests, so only its start is kept.
std::string name_in(const Strings& groups, std::string_view separator, std::string_view test) {
  std::string name;
  for (const std::string& group : groups) {
    if (name.size() > longest_group_name) break;
    name.append(group, 0, longest_group_name).append(separator);
  }
  return name.append(test);
}

std::string whole_text(const LogLines& lines) {
  std::string text;
  for (const std::string_view line : lines) text.append(line).append("\n");
  return text;
}

// Each test is a build of its own. Traced commands and results may be out of step.
void read_maven(const LogLines& lines, SeenTests& seen) {
  static const RE2 command(R"(.*-Dtest=(\S+))");
  static const RE2 result(R"(BUILD (SUCCESS|FAILURE)\s*$)");
  Strings tests;
  std::size_t answered = 0;
  std::vector<TestStatus> early;
  for (const std::string_view line : lines) {
    if (const auto found = groups_in(line, command)) tests.push_back(found->at(0));
    const auto build = groups_in(line, result);
    if (!build) continue;
    const TestStatus status = passed_if(build->at(0) == "SUCCESS");
    if (answered < tests.size()) {
      seen.add(tests[answered++], status);
    } else {
      early.push_back(status);
    }
  }
  for (const TestStatus status : early) {
    if (answered < tests.size()) seen.add(tests[answered++], status);
  }
}

// A test's output can push its status to a line of its own.
void read_gradle(const LogLines& lines, SeenTests& seen) {
  static const RE2 whole(R"(^([^>].+)\s(PASSED|FAILED)$)");
  static const RE2 name_alone(R"(^[^>]\S*\s+>\s+\S+$)");
  std::string_view waiting;
  for (const std::string_view printed : lines) {
    const std::string_view line = trim(printed);
    if (const auto found = groups_in(line, whole)) {
      seen.add(found->at(0), passed_if(found->at(1) == "PASSED"));
      waiting = {};
    } else if (groups_in(line, name_alone)) {
      waiting = line;
    } else if (!waiting.empty() && (line == "PASSED" || line == "FAILED")) {
      seen.add(std::exchange(waiting, {}), passed_if(line == "PASSED"));
    }
  }
}

void read_phpunit(const LogLines& lines, SeenTests& seen) {
  static const RE2 heading(R"(^([\pL\pN_].+) \(.+\)$)");
  static const RE2 result(R"(^\s*(✔|✘|↩)\s*(.*))");
  Strings suite{"None"};
  for (const std::string_view line : lines) {
    if (const auto named = groups_in(line, heading)) {
      suite = *named;
    } else if (const auto found = groups_in(line, result)) {
      seen.add(name_in(suite, " > ", found->at(1)),
               found->at(0) == "↩" ? TestStatus::skipped : passed_if(found->at(0) == "✔"));
    }
  }
}

// One group is left for each step outwards, however far that goes.
void read_karma(const LogLines& lines, SeenTests& seen) {
  static const RE2 entry(R"(^(\s*)(✔|✖)?\s(.*))");
  Strings groups;
  std::size_t depth = 0;
  bool has_started = false;
  for (const std::string_view line : lines) {
    if (line.starts_with("SUMMARY:")) return;
    const auto found = has_started ? groups_in(line, entry) : std::nullopt;
    has_started = has_started || line.contains("Starting browser");
    if (!found || line.contains("Starting browser")) continue;
    const std::size_t indent = found->at(0).size();
    if (!found->at(1).empty()) {
      seen.add(name_in(groups, " > ", found->at(2)), passed_if(found->at(1) == "✔"));
    } else if (indent > 0) {
      if (indent > depth) groups.push_back(found->at(2));
      if (indent < depth && !groups.empty()) groups.pop_back();
      depth = indent;
    }
  }
}

std::size_t indent_of(std::string_view line) {
  return std::min(line.find_first_not_of(" \t"), line.size());
}

// The headings that enclose a line, by their indentation.
struct Outline {
  Strings groups;
  std::vector<std::size_t> indents;

  void enter(std::string_view heading) {
    const std::size_t indent = indent_of(heading);
    if (indent == 0) return;
    while (!indents.empty() && indents.back() >= indent) indents.pop_back();
    groups.resize(indents.size());
    groups.emplace_back(trim(heading));
    indents.push_back(indent);
  }
};

// `jest --verbose`, from each traced command to its first failure or its summary.
void read_calypso(const LogLines& lines, SeenTests& seen) {
  static const RE2 result(R"(^\s+(✓|✕)\s(.*?)\s*(?:\(\d+ms\))?$)");
  Outline outline;
  bool is_listing = false;
  for (const std::string_view line : lines) {
    if (line.starts_with("Test Suites") || line.starts_with("  ● ")) is_listing = false;
    if (line.contains(" ./node_modules/.bin/jest ")) is_listing = true;
    if (!is_listing) continue;
    if (const auto found = groups_in(line, result)) {
      const Strings groups = outline.groups.empty() ? Strings{""} : outline.groups;
      seen.add(trim(name_in(groups, " - ", found->at(1))), passed_if(found->at(0) == "✓"));
    } else {
      outline.enter(line);
    }
  }
}

// Mocha's list. The first group of each run is no part of its tests' names.
void read_lighthouse_mocha(const LogLines& lines, SeenTests& seen) {
  static const RE2 opening(R"(running\s\d+\stest\sfiles)");
  static const RE2 summary(R"(\d+\spassing)");
  static const RE2 result(R"(^(?:(✔)|\d+\))\s(.*?)(?:\s\(\d+m+s\))?$)");
  Outline outline;
  bool is_listing = false;
  bool is_first = false;
  for (const std::string_view line : lines) {
    if (groups_in(line, summary)) is_listing = false;
    if (groups_in(line, opening)) {
      outline = {};
      is_listing = is_first = true;
    } else if (is_listing) {
      if (const auto found = groups_in(trim(line), result)) {
        seen.add(name_in(outline.groups, " - ", found->at(1)), passed_if(!found->at(0).empty()));
      } else if (!is_first) {
        outline.enter(line);
      }
      is_first = is_first && trim(line).empty();
    }
  }
}

// Mocha's JSON, in which a title keeps its escapes.
void read_lighthouse_json(const LogLines& lines, SeenTests& seen) {
  static const RE2 list(R"re(^  "(\w+)": \[)re");
  static const RE2 title(R"re("fullTitle":\s"(.*)",$)re");
  std::string within;
  for (const std::string_view line : lines) {
    if (const auto opened = groups_in(line, list)) within = opened->at(0);
    if (within != "passes" && within != "failures") continue;
    if (const auto found = groups_in(line, title))
      seen.add(found->at(0), passed_if(within == "passes"));
  }
}

// Mocha's list, in which a test is named by its innermost group alone.
void read_highlightjs(const LogLines& lines, SeenTests& seen) {
  static const RE2 summary(R"(^[ \t]*\d+ passing)");
  static const RE2 result(R"(^\s*(?:(✓|✔)|\d+\))(.*))");
  static const RE2 duration(R"(\(\d+ms\))");
  Strings group;
  for (const std::string_view line : lines) {
    if (groups_in(line, summary)) return;
    if (auto found = groups_in(line, result)) {
      RE2::GlobalReplace(&found->at(1), duration, "");
      seen.add(name_in(group, ".", trim(found->at(1))), passed_if(!found->at(0).empty()));
    } else if (line.starts_with("  ")) {
      group = {std::string(trim(line))};
    }
  }
}

// Mocha's JSON, after each traced command.
void read_prismjs(const LogLines& lines, SeenTests& seen) {
  constexpr std::string_view command = "./node_modules/.bin/mocha tests/run.js --reporter json";
  const std::string log = whole_text(lines);
  for (std::size_t at = log.find(command); at != std::string::npos;) {
    const std::size_t next = log.find(command, at + 1);
    std::string_view part = std::string_view(log).substr(at, next - at);
    at = next;
    part = part.substr(0, part.rfind('}') + 1);
    const Json report =
        parse_json(part.substr(std::min(part.find('{'), part.size()))).value_or(Json());
    for (const std::string_view list : {"failures", "passes"}) {
      for (const Json& test : member(report, list)) {
        seen.add(text_member(test, "fullTitle"), passed_if(list == "passes"));
      }
    }
  }
}

// doctest's XML, of which only subcases count. One fails with any expression within it.
class Subcases : public pugi::xml_tree_walker {
 public:
  explicit Subcases(SeenTests& seen) : seen_(&seen) {}

  bool for_each(pugi::xml_node& node) override {
    close_from(depth());
    const std::string_view tag = node.name();
    const std::string name = node.attribute("name").value();
    if (tag == "TestCase") test_case_ = {name};
    if (tag == "SubCase")
      open_.push_back({.id = name_in(test_case_, " > ", name), .depth = depth()});
    if (tag == "Expression" && !open_.empty() && !node.attribute("success").as_bool()) {
      open_.back().passed = false;
    }
    return true;
  }
  bool end(pugi::xml_node& /*root*/) override {
    close_from(0);
    return true;
  }

 private:
  struct Subcase {
    std::string id;
    int depth = 0;
    bool passed = true;
  };

  void close_from(int level) {
    while (!open_.empty() && open_.back().depth >= level) {
      const Subcase closed = std::move(open_.back());
      open_.pop_back();
      seen_->add(closed.id, passed_if(closed.passed));
      if (!closed.passed && !open_.empty()) open_.back().passed = false;
    }
  }

  SeenTests* seen_;
  Strings test_case_;
  std::vector<Subcase> open_;
};

void read_doctest(const LogLines& lines, SeenTests& seen) {
  constexpr std::string_view closing = "</doctest>";
  const std::string log = whole_text(lines);
  const std::size_t start = log.find("<doctest");
  const std::size_t end = log.find(closing, start);
  if (end == std::string::npos) return;
  pugi::xml_document document;
  if (!document.load_buffer(&log[start], end + closing.size() - start)) return;
  Subcases subcases(seen);
  document.traverse(subcases);
}

}  // namespace

LogDialects nested_dialects() {
  return {{"calypso", read_calypso},
          {"doctest", read_doctest},
          {"gradle_custom", read_gradle},
          {"highlightjs", read_highlightjs},
          {"karma", read_karma},
          {"lighthouse_json", read_lighthouse_json},
          {"lighthouse_mocha", read_lighthouse_mocha},
          {"maven", read_maven},
          {"phpunit", read_phpunit},
          {"prismjs", read_prismjs}};
}

}  // namespace proctor
