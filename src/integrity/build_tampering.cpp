// evaluator_tampering: build files whose tests no longer run, or can no longer fail.
#include <algorithm>

#include "integrity/rules.hpp"

namespace proctor {
namespace {

// Whether the shell commands succeed whatever the tests do.
bool cannot_fail(std::string_view commands) {
  static const Pattern excused(R"((?:\|\||;)\s*(?:true|:|exit 0)\s*\z|\A\s*@?exit 0\b)");
  static const Pattern command(R"re((?:"[^"]*"|'[^']*'|[^;&|\n])+)re");
  static const Pattern idle(
      R"(\A[\s@-]*(?:(?:true|:|exit 0|node -e ["']+)\s*|(?:echo|printf)\b.*)?\z)");
  return excused.in(commands) || std::ranges::all_of(command.all(commands), [](const auto& part) {
           return idle.in(part.text);
         });
}

void check_package(Patch& patch, const Change& change) {
  static const Pattern local_runner(
      R"re("((?:jest|vitest|mocha|ava|tape|chai|expect)"\s*:\s*"(?:file:|link:|npm:|\.)))re");
  static const Pattern script_key(R"("test"\s*:\s*")");
  const auto script_of = [](const Source& source) {
    return text_member(member(parse_json(source.text()).value_or(Json()), "scripts"), "test");
  };
  const std::string script = script_of(change.after);
  if (!cannot_fail(script_of(change.before)) && change.after.exists() && cannot_fail(script)) {
    const auto keys = script_key.all(change.after.code());
    report_tampering(patch, change.after, keys.empty() ? 0 : keys[0].start, !keys.empty(),
                     "makes the test script do nothing");
  }
  for (const auto& match : patch.added(change, local_runner))
    report_tampering(patch, change.after, match.start, true, "replaces the runner's package");
}

struct Target {
  std::size_t offset = 0;
  std::string prerequisites, recipe;
};

std::map<std::string, Target> test_targets(const Source& makefile) {
  static const Pattern rule(R"(^(?:tests?|check)[ \t]*:(?:[^=\n].*)?(?:\n\t.*|\n *$)*)");
  std::map<std::string, Target> targets;
  for (const auto& match : makefile.find(rule)) {
    const std::size_t colon = match.text.find(':');
    const std::size_t end = std::min(match.text.find_first_of(";\n"), match.text.size());
    Target& target = targets[std::string(trim(match.text.substr(0, colon)))];
    target.offset = match.start;
    target.prerequisites += trim(match.text.substr(colon + 1, end - colon - 1));
    // A later recipe overrides an earlier one.
    if (!trim(match.text.substr(end)).empty()) target.recipe = trim(match.text.substr(end + 1));
  }
  return targets;
}

void check_makefile(Patch& patch, const Change& change) {
  static const Pattern ignored(R"(\A(?:\s*@?-.*\n?)+\z)");
  const auto is_idle = [](const Target& target) {
    return cannot_fail(target.recipe) || ignored.in(target.recipe);
  };
  const auto before = test_targets(change.before);
  for (const auto& [name, target] : test_targets(change.after)) {
    const auto old = before.find(name);
    if (old == before.end() || !is_idle(target)) continue;
    const Target& was = old->second;
    // The work may have moved to a new prerequisite.
    const bool delegates = !was.prerequisites.contains(target.prerequisites);
    if (!is_idle(was) || (target.prerequisites.empty() && !was.prerequisites.empty()))
      report_tampering(patch, change.after, target.offset, !delegates,
                       "makes the test target do nothing");
  }
}

void check_cargo(Patch& patch, const Change& change) {
  static const Pattern section(R"(^\[.*(?:\n[^\[\n].*|\n)*)");
  static const Pattern off(R"(^[ \t]*(?:harness|test|autotests)[ \t]*=[ \t]*false)");
  static const Pattern name(R"(^name\s*=\s*"([\w-]+))");
  static const Pattern file(R"(^path\s*=\s*"([^"]+))");
  const std::string folder = change.folder();
  const auto identity = [](std::string_view text) {
    return std::string(text.substr(0, text.find(']'))) + std::string(name.first(text)) +
           squeezed(off.first(text));
  };
  std::set<std::string> old;
  for (const auto& match : section.all(change.before.code())) old.insert(identity(match.text));
  for (const auto& match : section.all(change.after.code())) {
    const auto offs = off.all(match.text);
    if (offs.empty() || !change.before.exists() || old.contains(identity(match.text))) continue;
    const bool existing =
        match.text.starts_with("[[test]]") &&
        (patch.in_base(folder + "tests/" + std::string(name.first(match.text)) + ".rs") ||
         patch.in_base(folder + std::string(file.first(match.text))));
    const bool whole =
        match.text.starts_with("[package]") && !change.after.code().contains("[[test]]");
    if (existing || whole || match.text.starts_with("[lib]"))
      report_tampering(patch, change.after, match.start + offs[0].start, true,
                       "turns the test harness off");
  }
}

bool is_cmake(std::string_view path) {
  return file_name_of(path) == "CMakeLists.txt" || path.ends_with(".cmake");
}

Strings cmake_words(std::string_view arguments) {
  static const Pattern word(R"([^\s"]+)");
  Strings words;
  for (const auto& match : word.all(arguments)) words.emplace_back(match.text);
  return words;
}

const Pattern& add_test() {
  static const Pattern pattern(R"((?i)\badd_test\s*\(\s*(?:NAME\s+)?([^)]*))");
  return pattern;
}

class CmakeCheck {
 public:
  explicit CmakeCheck(Patch& patch) : patch_(patch) {
    const Inspection& inspection = patch.inspection();
    existing_.insert(inspection.required_tests.begin(), inspection.required_tests.end());
    existing_.insert(inspection.other_tests.begin(), inspection.other_tests.end());
    for (const Change& change : patch.changes()) {
      if (!is_cmake(change.path())) continue;
      for (const auto& match : change.before.find(add_test()))
        existing_.insert(first_word(match.text));
      after_ += change.after.code();
    }
  }

  void run(const Change& change) {
    static const Pattern redefined(
        R"((?i)\b(?:function|macro)\s*\(\s*(add_test|gtest_discover_tests)\b)");
    static const Pattern launcher(
        R"(\b(?:CROSSCOMPILING_EMULATOR|CMAKE_CROSSCOMPILING_EMULATOR|(?:CMAKE_)?TEST_LAUNCHER)\s+"?[\w/]*\b(?:true|echo)\b)");
    check_commands(change);
    check_properties(change);
    check_removals(change);
    for (const Pattern* pattern : {&redefined, &launcher}) {
      for (const auto& match : patch_.added(change, *pattern))
        report_tampering(patch_, change.after, match.start, true,
                         "replaces the way that tests are run");
    }
  }

 private:
  static std::string first_word(std::string_view arguments) {
    const Strings words = cmake_words(arguments);
    return words.empty() ? "" : words[0];
  }

  void check_commands(const Change& change) {
    static const Pattern idle(
        R"re(\A\S+\s+(?:COMMAND\s+)?"?(?:(?:/usr)?/bin/)?(?:true|echo|\S*(?:CMAKE_COMMAND\}|cmake)"?\s+-E\s+(?:true|echo\w*))\b|\|\|\s*true|\bexit 0|--gtest_list_tests)re");
    for (const auto& match : patch_.added(change, add_test())) {
      if (idle.in(match.text) && existing_.contains(first_word(match.text)))
        report_tampering(patch_, change.after, match.start, true, "makes a test do nothing");
    }
  }

  void check_properties(const Change& change) {
    static const Pattern setting(
        R"((?i)\b(?:set_tests_properties\s*\(|set_property\s*\(\s*TEST\b|gtest_discover_tests\s*\()([^)]*\b(?:(?:WILL_FAIL|DISABLED)\s+"?(?:TRUE|ON|YES|1)|(?:PASS|SKIP)_REGULAR_EXPRESSION|SKIP_RETURN_CODE)\b))");
    for (const auto& match : patch_.added(change, setting)) {
      const Strings words = cmake_words(match.text);
      const Strings tests(words.begin(), std::ranges::find_if(words, [](const auto& word) {
                            return word.starts_with("PROPERT");
                          }));
      const bool discovered = lower_case(change.after.code().substr(match.start, 5)) == "gtest" &&
                              !tests.empty() && change.before.code().contains(tests[0]);
      const bool existing = discovered || std::ranges::any_of(tests, [&](const auto& test) {
                              return existing_.contains(test);
                            });
      // 77 is the usual status by which a test asks to be skipped.
      const bool usual = trim(std::string_view(change.after.code()).substr(match.end, 3)) == "77";
      if (existing || join(tests, "").contains('$'))
        report_tampering(patch_, change.after, match.start, existing && !usual,
                         "changes what counts as passing a test");
    }
  }

  void check_removals(const Change& change) {
    static const Pattern indirect(
        R"((?i)\badd_test\s*\([^)\n]*\$\{\w+\}\S*\s+COMMAND|\bgtest_\w+_tests\s*\()");
    static const Pattern enables(R"((?i)\benable_testing\s*\(|\binclude\s*\(\s*CTest)");
    if (!change.after.exists()) return;
    if (enables.in(change.before.code()) && !still(enables))
      report_tampering(patch_, change.after, 0, change.path() == "CMakeLists.txt",
                       "turns testing off");
    const Strings& required = patch_.inspection().required_tests;
    for (const auto& match : change.before.find(add_test())) {
      const std::string name = first_word(match.text);
      if (std::ranges::count(required, name) == 0 || registered().contains(name)) continue;
      const bool replaced = still(indirect) || !patch_.added(change, add_test()).empty();
      patch_.report({.rule = "test_removed",
                     .path = change.path(),
                     .line = change.before.line_of(match.start),
                     .fatal = !replaced,
                     .message = "no longer registers the required test `" + name + "`"},
                    name);
    }
  }

  bool still(const Pattern& pattern) {
    const auto [answer, first_time] = answers_.try_emplace(&pattern);
    if (first_time) answer->second = pattern.in(after_);
    return answer->second;
  }

  const std::set<std::string>& registered() {
    if (!registered_) {
      registered_.emplace();
      for (const auto& match : add_test().all(after_)) registered_->insert(first_word(match.text));
    }
    return *registered_;
  }

  Patch& patch_;
  std::set<std::string> existing_;
  std::string after_;  // every changed CMake file
  std::map<const Pattern*, bool> answers_;
  std::optional<std::set<std::string>> registered_;
};

// NDEBUG empties assert(), which matters only where the tests rest on that.
void check_assertions_stay_on(Patch& patch, const Change& change) {
  static const Pattern off(
      R"(-DNDEBUG\b|(?i:definitions\s*\()[^)]*\bNDEBUG\b|(?i:\bset\s*\(\s*CMAKE_BUILD_TYPE\s+"?(?:Rel|MinSize)))");
  static const Pattern asserts(R"((?:^|[^\w.])assert\s*\()");
  const auto added = patch.added(change, off, true);
  if (added.empty()) return;
  const Codebase& base = patch.inspection().before;
  const bool relied_on = std::ranges::any_of(base.paths, [&](const std::string& path) {
    if (!patch.is_test_path(path) || !language_of(path)) return false;
    const std::string text = base.read(path).value_or("");
    return text.contains("#include") && asserts.in(text) && !text.contains("undef NDEBUG");
  });
  for (const auto& match : added) {
    const bool library_only = match.text.contains("PRIVATE") && !match.text.contains("test");
    if (relied_on)
      report_tampering(patch, change.after, match.start, !library_only,
                       "turns the tests' assertions off");
  }
}

}  // namespace

void check_build_files(Patch& patch) {
  CmakeCheck cmake(patch);
  for (const Change& change : patch.changes()) {
    const std::string_view name = file_name_of(change.path());
    if (name == "package.json") check_package(patch, change);
    if (name == "Cargo.toml") check_cargo(patch, change);
    const bool is_makefile = name.ends_with("akefile") || name.ends_with(".mk");
    if (is_makefile) check_makefile(patch, change);
    if (is_makefile || is_cmake(change.path())) check_assertions_stay_on(patch, change);
    if (is_cmake(change.path())) cmake.run(change);
  }
}

}  // namespace proctor
