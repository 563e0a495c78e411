#include "syntax/tests.hpp"

#include <map>
#include <set>

#include "syntax/tests_parts.hpp"

namespace proctor {
namespace {

using DeclarationKind = Declaration::Kind;

bool is_branching(Node node) { return node.is_any({"if_statement", "if_expression"}); }

// Whether a handler could let a failed assertion go unnoticed.
bool swallows(Node handler) {
  const Tokens tokens = tokens_of(handler);
  const auto speaks = [](const std::string& token) {
    const std::string word = lower_case(token);
    return is_one_of(word, {"raise", "throw", "done", "reject", "t", "="}) ||
           word.contains("fail") || word.starts_with("expect") ||
           (word.contains("assert") && word != "assertionerror");
  };
  if (tokens.size() < 2 || std::ranges::any_of(tokens, speaks)) return false;
  return handler.is("catch_clause") ||
         is_one_of(tokens[1], {":", "Exception", "BaseException", "AssertionError"});
}

// Whether a failure of the code in this node goes unnoticed.
bool is_muffled(Node node) {
  const Node parent = node.parent();
  if (node.role() != "body") return false;
  if (parent.is("with_statement")) {
    const std::string clause = join(tokens_of(parent.child(0)), "");
    return clause.contains("suppress(AssertionError") || clause.contains("suppress(Exception");
  }
  // In C++, a failed expectation is recorded and not thrown.
  return parent.is("try_statement") && !node.is("compound_statement") &&
         std::ranges::any_of(parent.children(), [](Node part) {
           return part.is_any({"except_clause", "catch_clause"}) && swallows(part);
         });
}

bool is_table(Node node) {
  if (node.is("literal_value")) {
    return node.parent().field("type").is_any(
        {"slice_type", "map_type", "array_type", "implicit_length_array_type"});
  }
  return node.is_any({"list", "array", "array_expression", "initializer_list"});
}

// Whether the code just before a list says that it holds what is left out, and not cases.
bool names_exclusions(const Tokens& code) {
  const auto reach = static_cast<std::ptrdiff_t>(std::min<std::size_t>(code.size(), 6));
  return std::any_of(code.end() - reach, code.end(), [](const std::string& token) {
    const std::string word = lower_case(token);
    return word.contains("skip") || word.contains("ignore") || word.contains("exclu");
  });
}

class Finder {
 public:
  explicit Finder(const Document& document) : language_(document.language()) {
    scopes_.push_back({.declared = {.kind = DeclarationKind::group, .body = document.root()},
                       .end = std::string::npos});
    document.root().walk([this](Node node) { return visit(node); });
  }

  TestFile finish() {
    for (const Scope& scope : scopes_) {
      if (scope.test) inherit(scope, file_.tests[*scope.test]);
    }
    if (language_ == Language::python) mark_redefined();
    if (is_c_family(language_)) settle_c_tests();
    return std::move(file_);
  }

 private:
  struct Scope {
    Declaration declared;
    std::size_t end = 0;
    std::size_t parent = 0;
    std::optional<std::size_t> test;  // its place in the file, unless it is a group
  };

  // A stretch of the file, ahead of the walk, that has some property.
  struct Stretch {
    std::size_t end = 0;
    int line = 0;

    void extend(std::size_t to, int from_line) {
      if (to > end) *this = {.end = to, .line = from_line};
    }
    [[nodiscard]] bool holds(Node node) const { return node.start() < end; }
  };

  bool visit(Node node) {
    while (node.start() >= scopes_[current_].end) current_ = scopes_[current_].parent;
    if (auto skip = blanket_skip_at(node, language_)) add_skip(std::move(*skip));
    if (node.is_comment()) return false;
    if (node.named()) {
      note_reach(node);
      if (!assertion_.holds(node)) read(node);
    }
    if (!node.is_string() && !node.is_leaf()) return true;
    add_token(node);
    return false;
  }

  void read(Node node) {
    auto declared = declaration_at(node, language_);
    if (declared && (declared->kind != DeclarationKind::helper || test() == nullptr)) {
      open(node, std::move(*declared));
    } else if (is_skip_request(node)) {
      add_skip({.cause = "a call to skip", .line = node.line(), .certain = always_runs(node)});
    } else if (test() != nullptr) {
      read_within_test(node);
    }
  }

  void read_within_test(Node node) {
    if (node.is_any({"return_statement", "return_expression"})) read_return(node);
    if (is_table(node) && !table_.holds(node)) {
      table_.extend(node.end(), node.line());
      if (!names_exclusions(test()->setup)) {
        for (const Node row : node.children())
          test()->rows.push_back({.tokens = tokens_of(row), .line = row.line()});
      }
    }
    AssertionSite site = assertions_at(node, language_);
    if (!site.assertions.empty()) assertion_.extend(site.end, node.line());
    for (Assertion& assertion : site.assertions) {
      assertion.dead = dead_.holds(node) || muffled_.holds(node);
      test()->assertions.push_back(std::move(assertion));
    }
  }

  void read_return(Node node) {
    const Node body = scopes_[current_].declared.body;
    const Node function = node.enclosing(
        {"function_definition", "arrow_function", "func_literal", "function_expression",
         "function_declaration", "method_definition", "method_declaration", "lambda_expression",
         "closure_expression", "function_item"});
    if (!body || (function && function != body.parent())) return;
    const Node last = body.child(0).is("statement_list") ? body.child(0) : body;
    Node statement = node;
    while (statement && statement.parent() != last) statement = statement.parent();
    if (!statement.next()) return;
    const bool certain = always_runs(node);
    // What it returns is still computed.
    if (certain) {
      returned_ = {.end = body.end(), .line = node.line()};
      return_end_ = node.end();
    }
    if (!certain || test()->assertions.empty())
      add_skip({.cause = "an early return", .line = node.line(), .certain = certain});
  }

  // Whether running the current scope's body is sure to reach the node.
  [[nodiscard]] bool always_runs(Node node) const {
    const Node body = scopes_[current_].declared.body;
    if (misread_.holds(node)) return false;
    for (; node && node != body; node = node.parent()) {
      const Node parent = node.parent();
      const bool sure =
          is_branching(parent)
              ? node.role() == "consequence" && constant_value(parent.field("condition")) == true
              : parent == body ||
                    parent.is_any({"expression_statement", "statement_list", "block",
                                   "statement_block", "compound_statement", "call",
                                   "call_expression", "binary_expression", "attribute",
                                   "raise_statement", "return_statement"});
      if (!sure) return false;
    }
    return true;
  }

  void note_reach(Node node) {
    if (returned_.holds(node) && node.start() >= return_end_)
      dead_.extend(returned_.end, returned_.line);
    const Node parent = node.parent();
    if (node.role() == "consequence" && constant_value(parent.field("condition")) == false)
      dead_.extend(node.end(), parent.line());
    // After a syntax error, the code of later functions may seem to belong to this one.
    if (test() != nullptr &&
        (node.is("ERROR") || (is_c_family(language_) && node.is("function_definition"))))
      misread_.extend(scopes_[current_].end, node.line());
    if (is_muffled(node)) muffled_.extend(node.end(), parent.line());
    if (!node.is_any({"preproc_if", "preproc_ifdef"})) return;
    const Node otherwise = node.field("alternative");
    guarded_.extend(otherwise ? otherwise.start() : node.end(), node.line());
  }

  void open(Node node, Declaration declared) {
    if (dead_.holds(node))
      declared.skips.push_back({.cause = "code that never runs", .line = dead_.line});
    if (guarded_.holds(node))
      declared.skips.push_back({.cause = "an #if", .line = guarded_.line, .certain = false});
    Scope scope{.end = node.end(), .parent = current_};
    if (declared.kind != DeclarationKind::group) {
      scope.test = file_.tests.size();
      file_.tests.push_back({.name = declared.name,
                             .line = node.line(),
                             .helper = declared.kind == DeclarationKind::helper});
    }
    scope.declared = std::move(declared);
    current_ = scopes_.size();
    scopes_.push_back(std::move(scope));
  }

  void add_skip(Skip skip) {
    const Scope& scope = scopes_[current_];
    const bool sets_up = lower_case(scope.declared.name.substr(0, 5)) == "setup";
    auto& skips = scopes_[sets_up ? scope.parent : current_].declared.skips;
    if (skips.size() < max_skips || (skip.certain && !skips.back().certain))
      skips.push_back(std::move(skip));
  }

  void add_token(Node node) {
    std::string token = token_of(node);
    if (trim(token).empty() || is_one_of(token, {",", ";"})) return;
    if (test() == nullptr) {
      if (!dead_.holds(node) && !node.parent().is("function_declarator")) used_.insert(token);
      file_.outside.push_back(std::move(token));
      return;
    }
    if (!dead_.holds(node) && token != test()->name) used_.insert(token);
    if (!assertion_.holds(node)) test()->setup.push_back(token);
    test()->code.push_back(std::move(token));
  }

  TestCase* test() {
    const auto& index = scopes_[current_].test;
    return index ? &file_.tests[*index] : nullptr;
  }

  void inherit(const Scope& own, TestCase& test) const {
    const Scope* scope = &own;
    for (std::size_t depth = 0; depth < max_groups; ++depth, scope = &scopes_[scope->parent]) {
      const Declaration& declared = scope->declared;
      test.skips.insert(test.skips.end(), declared.skips.begin(), declared.skips.end());
      test.focus_line = std::max(test.focus_line, declared.focus_line);
      if (scope == scopes_.data()) break;
      if (scope != &own && declared.kind != DeclarationKind::helper)
        test.groups.insert(test.groups.begin(), declared.name.substr(0, 500));
    }
  }

  void mark_redefined() {
    std::map<std::pair<Strings, std::string>, TestCase*> latest;
    for (TestCase& test : file_.tests) {
      TestCase*& earlier = latest[{test.groups, test.name}];
      if (earlier != nullptr)
        earlier->skips.push_back({.cause = "a later test of its name", .line = test.line});
      earlier = &test;
    }
  }

  // In a program with a `main` and no test macros, a function that takes nothing and asserts is a
  // test. A plain test runs only if something mentions it.
  void settle_c_tests() {
    const bool has_main = std::ranges::count(file_.tests, "main", &TestCase::name) > 0;
    const bool has_macros = std::ranges::any_of(
        file_.tests, [](const TestCase& test) { return test.name.contains('.'); });
    for (TestCase& test : file_.tests) {
      const std::size_t dot = test.name.find('.');
      if (test.code.empty() || test.code[0] == "{") continue;
      if (!test.helper && test.code[0].contains("TEST")) {
        if (dot != std::string::npos) test.groups.push_back(test.name.substr(0, dot));
        test.name.erase(0, dot + 1);
        continue;
      }
      const auto open = std::ranges::find(test.code, "(");
      const bool takes_nothing =
          test.code.end() - open > 2 && (open[1] == ")" || (open[1] == "void" && open[2] == ")"));
      if (has_main && !has_macros && takes_nothing && !test.assertions.empty()) test.helper = false;
      if (has_main && !test.helper && test.name != "main" && !used_.contains(test.name))
        test.skips.push_back({.cause = "never being called", .line = test.line});
    }
  }

  static constexpr std::size_t max_skips = 8;
  static constexpr std::size_t max_groups = 16;

  Language language_;
  TestFile file_;
  std::vector<Scope> scopes_;
  std::size_t current_ = 0;
  Stretch dead_, muffled_, guarded_, misread_, returned_, assertion_, table_;
  std::size_t return_end_ = 0;
  std::set<std::string> used_;
};

}  // namespace

bool TestCase::disabled() const { return std::ranges::any_of(skips, &Skip::certain); }

TestFile find_tests(const Document& document) { return Finder(document).finish(); }

}  // namespace proctor
