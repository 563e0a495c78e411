#include "mine/symptoms.hpp"

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "mine/patterns.hpp"
#include "syntax/inline_tests.hpp"
#include "syntax/paths.hpp"

namespace proctor {
namespace {

constexpr std::size_t most_subjects = 6;
constexpr std::size_t most_lines_shown = 14;

std::string subject_of_test(const std::string& id) {
  static const RE2 place(R"(^.*(/[^:]*|\.[jt]s|test\w*)::)");
  static const RE2 prefix(R"((^|::)(test_|Test))");
  const std::string name = with_matches_replaced(with_matches_replaced(id, place), prefix, "\\1");
  return abridge(replace_all(replace_all(name, "::", ": "), "_", " "), 160);
}

// From that line until its brackets close.
std::string statement_at(const std::string& text, std::size_t number) {
  constexpr std::size_t longest = 6;
  const auto lines = split(text, '\n');
  std::string statement;
  for (std::size_t i = number - 1; i < lines.size() && i < number + longest - 1; ++i) {
    statement += std::string(trim(lines[i])) + " ";
    if (std::ranges::count(statement, '(') <= std::ranges::count(statement, ')')) break;
  }
  return std::string(trim(statement));
}

// The line of a hidden test that the output blames, if it says more than the output does.
std::string blamed_statement(const Fix& fix, const std::string& output) {
  static const RE2 only_reports(R"(^\w+\.(Error|Fatal|Log)|^[)\]}.])");
  // Unity also gives the place of each test that passed.
  static const RE2 passes(R"((?m)^.*:PASS$)");
  const std::string complaints = with_matches_replaced(output, passes);
  for (const FileEdit& edit : fix.tests) {
    const RE2 mention(RE2::QuoteMeta(std::string(file_name_of(edit.path))) +
                      R"((?::|", line )(\d+))");
    const std::int64_t line = parse_integer(first_match(complaints, mention)).value_or(0);
    if (line < 1) continue;
    std::string text = hidden_version(fix, edit).text;
    if (text != edit.after.text) {
      text.insert(0, split_inline_tests(fix.parent.read(edit.path).value_or("")).code + "\n");
    }
    const std::string statement = statement_at(text, static_cast<std::size_t>(line));
    return has_match(statement, only_reports) ? "" : statement;
  }
  return {};
}

// Without traces, places and the runner's own remarks.
Strings complaint_lines(const std::string& output) {
  static const RE2 colour("\x1b\\[[0-9;]*m");
  static const RE2 from_pytest(R"((?m)^(?:E|>) {3}(.*\S))");
  static const RE2 noise(
      R"(^\s*(at[ :]|=== |--- |\+\+\+ |diff |@@ |note: |thread '|Error Trace|Test: |Traceback|File "|goroutine |)"
      R"((duration_ms|type|location|failureType|code|name|stack|operator|assertion|values):|\d+: +0x|\^|stack backtrace)|)"
      R"(node:internal|node_modules|/workspace/\S+:\d+|:PASS|^\s*(\.\.\.|-+)?\s*$|: \|-$|Use -v|\.go:\d+ \+0x)");
  static const RE2 place(R"(^\s*\S+\.\w+:\d+: ?)");
  const std::string plain = with_matches_replaced(output, colour);
  Strings lines = every_match(plain, from_pytest);
  if (lines.empty()) {
    for (const std::string_view line : split(plain, '\n'))
      lines.push_back(with_matches_replaced(std::string(line), place));
  }
  std::erase_if(lines, [](const std::string& line) { return has_match(line, noise); });
  Strings kept;
  for (const std::string& line : lines) {
    const std::string shown = abridge(trim(line), 200);
    // Runners say it again in other words.
    const bool starts_again =
        kept.size() > 1 && (shown.ends_with(kept[0]) ||
                            (shown == "+ expected - actual" && kept[1] == "+ actual - expected"));
    if (starts_again || kept.size() == most_lines_shown) break;
    if (kept.empty() || kept.back() != shown) kept.push_back(shown);
  }
  return kept;
}

std::string example_of(const Fix& fix, const TestResult& failure) {
  std::string shown = join(complaint_lines(failure.output), "\n");
  const std::string statement = blamed_statement(fix, failure.output);
  if (!statement.empty() && !shown.contains(statement.substr(0, 20)))
    shown = statement + "\n" + shown;
  return trim(shown).empty()
             ? ""
             : fmt::format("\n```\n{}\n```\n", replace_all(trim(shown), "```", "'''"));
}

}  // namespace

std::string describe_symptoms(const Fix& fix, const TestResults& failures) {
  TestResults leaves;
  std::ranges::copy_if(failures, std::back_inserter(leaves), [&](const TestResult& failure) {
    return std::ranges::none_of(failures, [&](const TestResult& other) {
      return other.id.starts_with(failure.id + "/") || other.id.starts_with(failure.id + "::");
    });
  });
  if (leaves.empty()) return {};
  std::string text;
  for (std::size_t i = 0; i < leaves.size() && i < most_subjects; ++i) {
    text += fmt::format("- {}\n", subject_of_test(leaves[i].id));
  }
  // The rest stay hidden, so that answering the examples alone is no pass.
  std::string examples = example_of(fix, leaves.front());
  if (leaves.size() > 2) examples += example_of(fix, leaves.back());
  return valid_utf8(fmt::format("These cases go wrong today:\n\n{}{}{}", text,
                                examples.empty() ? "" : "\nFor example:\n", examples));
}

}  // namespace proctor
