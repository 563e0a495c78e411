// How each language declares a test, a group of tests or a helper, and marks it as skipped.
#include <re2/re2.h>

#include "syntax/outline.hpp"
#include "syntax/tests_parts.hpp"

namespace proctor {
namespace {

using DeclarationKind = Declaration::Kind;

bool holds(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

std::string squeezed(Node node) { return join(all_tokens_of(node), ""); }

std::optional<Skip> python_mark(Node mark) {
  const Strings names = chain_of(mark);
  if (names.empty()) return std::nullopt;
  const std::string& name = names.back();
  if (is_one_of(name, {"skip", "expectedFailure"}))
    return Skip{.cause = "a skip mark", .line = mark.line()};
  if (!is_one_of(name, {"skipif", "skipIf", "skipUnless", "xfail"})) return std::nullopt;
  const Node condition = mark.field("arguments").child(0);
  const bool unconditional = name == "xfail" && (!condition || condition.is("keyword_argument"));
  return Skip{.cause = "a skip mark",
              .line = mark.line(),
              .certain = unconditional || constant_value(condition) == (name != "skipUnless")};
}

std::optional<Declaration> python_declaration(Node node) {
  const Node inner = node.is("decorated_definition") ? node.field("definition") : node;
  if (!inner.is_any({"function_definition", "class_definition"}) ||
      node.parent().is("decorated_definition") || node.enclosing({"function_definition"})) {
    return std::nullopt;
  }
  Declaration found{.name = std::string(inner.field("name").text()), .body = inner.field("body")};
  if (!found.name.starts_with("test")) found.kind = DeclarationKind::helper;
  for (const Node decorator : node.children()) {
    if (!decorator.is("decorator")) continue;
    if (const auto skip = python_mark(decorator.child(0))) found.skips.push_back(*skip);
    if (std::ranges::count(chain_of(decorator.child(0)), "fixture") > 0)
      found.kind = DeclarationKind::helper;
  }
  if (inner.is("class_definition")) {
    found.kind = DeclarationKind::group;
    // It may yet be a base of a class that is collected.
    if (!found.name.starts_with("Test") && !inner.field("superclasses").child(0))
      found.skips.push_back(
          {.cause = "a class that is not collected", .line = inner.line(), .certain = false});
  }
  return found;
}

bool is_script_function(Node node) {
  return node.is_any({"arrow_function", "function_expression", "function", "generator_function"});
}

// node:test, tape and vitest take `{ skip: true }`.
void read_options(Node options, Declaration& found) {
  for (const Node pair : options.children()) {
    const std::string_view key = pair.field("key").text();
    const Node value = pair.field("value");
    if (constant_value(value) == false) continue;
    if (key == "only") found.focus_line = pair.line();
    if (is_one_of(key, {"skip", "todo", "fails"})) {
      found.skips.push_back({.cause = "a skip option",
                             .line = pair.line(),
                             .certain = value.is_string() || constant_value(value).has_value()});
    }
  }
}

// False if a word is not one of a test's modifiers.
bool read_modifiers(const Strings& names, Node call, Declaration& found) {
  for (std::size_t i = 1; i < names.size(); ++i) {
    if (is_one_of(names[i], {"skip", "todo", "failing", "fails"})) {
      found.skips.push_back({.cause = "a skip mark", .line = call.line()});
    } else if (is_one_of(names[i], {"skipIf", "runIf"})) {
      const Node condition = call.field("function").field("arguments").child(0);
      found.skips.push_back({.cause = "a skip mark",
                             .line = call.line(),
                             .certain = constant_value(condition) == (names[i] == "skipIf")});
    } else if (names[i] == "only") {
      found.focus_line = call.line();
    } else if (!is_one_of(names[i], {"each", "for", "concurrent", "serial", "sequential", "cb"})) {
      return false;
    }
  }
  return true;
}

std::optional<Declaration> script_test(Node call) {
  Strings names = chain_of(call);
  if (names.size() == 2 && names[1] == "test" && names[0].size() <= 2) names = {"test"};
  if (names.empty() || call.role() == "function") return std::nullopt;
  Declaration found;
  std::string_view word = names[0];
  if (word.starts_with('x')) found.skips.push_back({.cause = "a skip mark", .line = call.line()});
  if (word.starts_with('f')) found.focus_line = call.line();
  if (word.starts_with('x') || word.starts_with('f')) word.remove_prefix(1);
  if (is_one_of(word, {"describe", "context", "suite"})) found.kind = DeclarationKind::group;
  if (found.kind == DeclarationKind::test && !is_one_of(word, {"it", "test", "specify", "tape"}))
    return std::nullopt;
  if (!read_modifiers(names, call, found)) return std::nullopt;

  const std::vector<Node> arguments = call.field("arguments").children();
  for (const Node argument : arguments) {
    if (is_script_function(argument)) found.body = argument.field("body");
    if (argument.is("object")) read_options(argument, found);
  }
  if (arguments.empty() || (!arguments[0].is_string() && !found.body)) return std::nullopt;
  if (arguments.size() == 1 && !found.body)
    found.skips.push_back({.cause = "having no body", .line = call.line()});
  if (arguments[0].is_string()) {
    found.name = token_of(arguments[0]).substr(1);
  } else if (!is_script_function(arguments[0])) {
    found.name = squeezed(arguments[0]);
  }
  return found;
}

std::optional<Declaration> script_declaration(Node node) {
  if (node.is("call_expression")) return script_test(node);
  const Node function = node.is("variable_declarator") ? node.field("value") : node;
  if (function == node ? !node.is("function_declaration") : !is_script_function(function))
    return std::nullopt;
  return Declaration{.kind = DeclarationKind::helper,
                     .name = std::string(node.field("name").text()),
                     .body = function.field("body")};
}

std::optional<Declaration> go_declaration(Node node) {
  if (node.is_any({"function_declaration", "method_declaration"})) {
    static const RE2 test("^(?:Test|Fuzz|Example)(?:$|[^a-z])");
    const std::string name(node.field("name").text());
    return Declaration{.kind = holds(name, test) && name != "TestMain" ? DeclarationKind::test
                                                                       : DeclarationKind::helper,
                       .name = name,
                       .body = node.field("body")};
  }
  if (!node.is("call_expression") || node.field("function").field("field").text() != "Run")
    return std::nullopt;
  const Node title = node.field("arguments").child(0);
  const Node function = node.field("arguments").child(1);
  if (!title.is_string() || !function.is("func_literal")) return std::nullopt;
  return Declaration{.kind = DeclarationKind::test,
                     .name = token_of(title).substr(1),
                     .body = function.field("body")};
}

std::optional<Skip> rust_mark(Node attribute) {
  static const RE2 never(
      R"(\[cfg\((?:all\(test,)?(?:any\(\)|not\((?:test|all\(\))\)|(?i:false))\))");
  const std::string text = replace_all(squeezed(attribute), "#!", "#");
  if (text.starts_with("#[ignore")) return Skip{.cause = "#[ignore]", .line = attribute.line()};
  if (text.starts_with("#[should_panic"))
    return Skip{.cause = "#[should_panic]", .line = attribute.line()};
  if (text.starts_with("#[cfg_attr(") && text.contains(",ignore")) {
    return Skip{.cause = "#[ignore]",
                .line = attribute.line(),
                .certain = text.contains("(test,") || text.contains("(all(),")};
  }
  if (!text.starts_with("#[cfg(") || text == "#[cfg(test)]") return std::nullopt;
  return Skip{.cause = "#[cfg]", .line = attribute.line(), .certain = holds(text, never)};
}

bool is_test_attribute(Node attribute) {
  static const RE2 test(R"(^#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck)[\](])");
  return holds(squeezed(attribute), test);
}

std::optional<Declaration> rust_declaration(Node node) {
  if (!node.is_any({"function_item", "mod_item"})) return std::nullopt;
  Declaration found{.kind = node.is("mod_item") ? DeclarationKind::group : DeclarationKind::helper,
                    .name = std::string(node.field("name").text()),
                    .body = node.field("body")};
  for (const Node attribute : rust_attributes(node)) {
    if (is_test_attribute(attribute)) found.kind = DeclarationKind::test;
    if (const auto skip = rust_mark(attribute)) found.skips.push_back(*skip);
  }
  return found;
}

// The name of `TEST(Suite, Name)` is "Suite.Name" until tests.cpp parts it.
std::optional<Declaration> c_declaration(Node node) {
  if (node.is("compound_statement")) {
    const Node call = node.previous().child(0);
    if (!is_one_of(call.field("function").text(), {"TEST_CASE", "SCENARIO"})) return std::nullopt;
    return Declaration{.kind = DeclarationKind::test,
                       .name = std::string(string_content(call.field("arguments").child(0))),
                       .body = node};
  }
  if (!node.is("function_definition")) return std::nullopt;
  Node declarator = node.field("declarator");
  while (declarator.is("pointer_declarator")) declarator = declarator.field("declarator");
  const Node name = declarator.field("declarator");
  const Tokens parameters = tokens_of(declarator.field("parameters"));
  Declaration found{.kind = DeclarationKind::helper,
                    .name = std::string(name.text()),
                    .body = node.field("body")};
  static const RE2 macro("^(?:TYPED_)?TEST(?:_[FP])?$");
  static const RE2 plain("(?i)^test(?:[^s]|s.)|_test$|^main$");
  if (holds(found.name, macro) && parameters.size() > 2) {
    found.kind = DeclarationKind::test;
    found.name = join(Strings(parameters.begin() + 1, parameters.end() - 1), ".");
    if (found.name.contains("DISABLED_"))
      found.skips.push_back({.cause = "DISABLED_", .line = node.line()});
    found.name = replace_all(found.name, "DISABLED_", "");
  } else if (name.is("identifier") && holds(found.name, plain) &&
             (parameters.size() <= 3 || found.name == "main")) {
    found.kind = DeclarationKind::test;
  }
  return found;
}

std::optional<Skip> go_build_tag(Node comment) {
  static const RE2 tag(R"(^//(?:go:build| \+build) )");
  static const RE2 usual(
      R"(!|\b(?:linux|unix|amd64|arm64|cgo|gc|go1\.\d+)\b)");  // may hold where tests are graded
  if (!holds(comment.text(), tag)) return std::nullopt;
  return Skip{
      .cause = "a build tag", .line = comment.line(), .certain = !holds(comment.text(), usual)};
}

std::optional<Skip> python_blanket(Node assignment) {
  const std::string_view name = assignment.field("left").text();
  const Node value = assignment.field("right");
  if (name == "__test__" && constant_value(value) == false)
    return Skip{.cause = "__test__ = False", .line = assignment.line()};
  if (name != "pytestmark") return std::nullopt;
  for (const Node mark : value.is("list") ? value.children() : std::vector{value}) {
    if (auto skip = python_mark(mark)) return skip;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Declaration> declaration_at(Node node, Language language) {
  if (language == Language::python) return python_declaration(node);
  if (language == Language::go) return go_declaration(node);
  if (language == Language::rust) return rust_declaration(node);
  return is_script(language) ? script_declaration(node) : c_declaration(node);
}

std::optional<Skip> blanket_skip_at(Node node, Language language) {
  if (language == Language::go && node.is_comment()) return go_build_tag(node);
  if (language == Language::python && node.is("assignment")) return python_blanket(node);
  return node.is("inner_attribute_item") ? rust_mark(node) : std::nullopt;
}

bool is_skip_request(Node node) {
  if (node.is("identifier")) {
    return is_one_of(node.text(),
                     {"GTEST_SKIP", "TEST_IGNORE", "TEST_IGNORE_MESSAGE", "SkipTest"}) &&
           !node.enclosing({"import_from_statement", "except_clause"});
  }
  if (!node.is_any({"call", "call_expression"})) return false;
  const Strings names = chain_of(node);
  if (names.size() != 2) return false;
  if (names[0] == "pytest") return is_one_of(names[1], {"skip", "xfail", "exit"});
  if (is_one_of(names[1], {"Skip", "Skipf", "SkipNow"})) return names[0].size() <= 2;
  return names[1] == "skipTest" || (is_one_of(names[0], {"this", "t", "ctx", "context"}) &&
                                    is_one_of(names[1], {"skip", "todo"}));
}

std::vector<std::pair<std::size_t, std::size_t>> inline_test_ranges(const Document& document) {
  static const RE2 only_tests(R"(^#!?\[cfg\((?:test\)|all\((?:[^()]*,)?test[,)]))");
  std::vector<std::pair<std::size_t, std::size_t>> ranges;
  if (document.language() != Language::rust) return ranges;
  document.root().walk([&](Node node) {
    if (!ranges.empty() && node.start() < ranges.back().second) return false;
    if (node.is("inner_attribute_item") && holds(squeezed(node), only_tests))
      ranges.emplace_back(node.start(), node.parent().end());
    if (!node.named() || node.is_comment() || node.is("attribute_item")) return false;
    std::size_t start = node.start();
    bool for_tests = false;
    for (const Node attribute : rust_attributes(node)) {
      start = std::min(start, attribute.start());
      for_tests |= is_test_attribute(attribute) || holds(squeezed(attribute), only_tests);
    }
    if (for_tests) ranges.emplace_back(start, node.end());
    return !for_tests;
  });
  return ranges;
}

}  // namespace proctor
