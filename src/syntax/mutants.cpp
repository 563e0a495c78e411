#include "syntax/mutants.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "syntax/outline.hpp"
#include "syntax/paths.hpp"
#include "syntax/words.hpp"

namespace proctor {
namespace {

using MutantKind = ProposedMutant::Kind;

const std::map<std::string_view, std::string_view>& boundary_swaps() {
  static const std::map<std::string_view, std::string_view> table{
      {"<", "<="}, {"<=", "<"}, {">", ">="}, {">=", ">"}};
  return table;
}

const std::map<std::string_view, std::string_view>& condition_swaps() {
  static const std::map<std::string_view, std::string_view> table{
      {"==", "!="},     {"!=", "=="},     {"===", "!=="},   {"!==", "==="},
      {"&&", "||"},     {"||", "&&"},     {"and", "or"},    {"or", "and"},
      {"is", "is not"}, {"is not", "is"}, {"in", "not in"}, {"not in", "in"}};
  return table;
}

bool is_test_file(const std::string& path) {
  const auto stem = stem_of(path);
  const auto name = file_name_of(path);
  return std::ranges::any_of(
             split(path, '/'),
             [](auto part) { return is_one_of(part, {"test", "tests", "__tests__"}); }) ||
         is_one_of(stem, {"conftest", "test", "tests"}) || stem.starts_with("test_") ||
         stem.ends_with("_test") || name.contains(".test.") || name.contains(".spec.");
}

bool is_test_code(Node node) {
  if (node.is("function_definition"))
    return declared_name(node.field("declarator")).text().starts_with("TEST");
  return node.is_any({"mod_item", "function_item", "impl_item"}) &&
         std::ranges::any_of(rust_attributes(node), [](Node attribute) {
           const auto text = attribute.text();
           return text.ends_with("test]") || text.starts_with("#[cfg(test") ||
                  text.starts_with("#[cfg(all(test");
         });
}

std::string excerpt(std::string_view code) {
  const auto shown = code.substr(0, std::min<std::size_t>(code.find('\n'), 60));
  return printable(trim(shown)) + (shown.size() < code.size() ? "..." : "");
}

bool is_failure_value(std::string_view value) {
  return is_one_of(value, {"-1", "NULL", "nullptr", "std::nullopt", "EXIT_FAILURE", "status", "err",
                           "rc", "None"}) ||
         value.contains("ERR") || value.starts_with("-E") || value.starts_with("Err(") ||
         value.starts_with("std::unexpected");
}

class Proposer {
 public:
  std::vector<ProposedMutant> found;

  explicit Proposer(Language language) : language_(language) {}

  bool visit(Node node) {
    if (node.is_comment() || node.is_string() || is_test_code(node) ||
        node.is_any({"assert_statement", "static_assert_declaration", "decorator"}) ||
        (node.role() == "condition" && node.parent().type().starts_with("preproc")) ||
        (node.is("if_statement") && node.field("condition").text().starts_with("__name__")))
      return false;
    if (node.parent().is_any(
            {"binary_expression", "binary_operator", "boolean_operator", "comparison_operator"}) &&
        node.role().starts_with("operator"))
      change_operator(node);
    if (node.is_any({"if_statement", "elif_clause", "if_expression"}))
      negate(node.field("condition"));
    if (node.is_any({"raise_statement", "throw_statement"})) drop(MutantKind::error_path, node);
    if (node.is("expression_statement")) change_statement(node);
    if (node.is("return_statement")) change_return(node);
    return true;
  }

 private:
  void add(MutantKind kind, Node node, std::string replacement, std::string description) {
    found.push_back({.kind = kind,
                     .line = node.line(),
                     .description = std::move(description),
                     .start = node.start(),
                     .end = node.end(),
                     .replacement = std::move(replacement)});
  }

  void replace(MutantKind kind, Node node, std::string_view with, Node within) {
    add(kind, node, std::string(with),
        fmt::format("replace `{}` with `{}` in `{}`", excerpt(node.text()), with,
                    excerpt(within.text())));
  }

  // An empty statement stays, as this may be the only one in a body.
  void drop(MutantKind kind, Node statement) {
    add(kind, statement, language_ == Language::python ? "pass" : "{}",
        fmt::format("drop `{}`", excerpt(statement.text())));
  }

  void change_operator(Node sign) {
    const Node whole = sign.parent();
    if (const auto swap = boundary_swaps().find(sign.type()); swap != boundary_swaps().end())
      replace(MutantKind::boundary, sign, swap->second, whole);
    if (const auto swap = condition_swaps().find(sign.type()); swap != condition_swaps().end())
      replace(MutantKind::condition, sign, swap->second, whole);
    if (sign.is_any({"+", "-"}) && sign.next().text() == "1")
      replace(MutantKind::boundary, sign.next(), "0", whole);
  }

  void negate(Node condition) {
    if (condition.is("condition_clause")) condition = condition.field("value");
    if (condition.is("parenthesized_expression")) condition = condition.child(0);
    // Swapping `==` for `!=` has done it already.
    const auto sign =
        (condition.field("operator") ? condition.field("operator") : condition.field("operators"))
            .type();
    if (!condition || condition.is_any({"let_condition", "let_chain", "declaration"}) ||
        (condition_swaps().contains(sign) && !is_one_of(sign, {"&&", "||", "and", "or"})))
      return;
    add(MutantKind::condition, condition,
        fmt::format("{}({})", language_ == Language::python ? "not " : "!", condition.text()),
        fmt::format("negate `{}`", excerpt(condition.text())));
  }

  void change_statement(Node statement) {
    Node value = statement.child(0);
    if (value.is_any({"await", "await_expression"})) value = value.child(0);
    if (value.is("try_expression")) {
      add(MutantKind::error_path, statement, fmt::format("let _ = {};", value.child(0).text()),
          fmt::format("ignore the error of `{}`", excerpt(value.child(0).text())));
    } else if (value.is("return_expression") && is_failure_value(value.child(0).text())) {
      drop(MutantKind::error_path, statement);
    } else if (value.is_any({"call", "call_expression", "macro_invocation"}) &&
               inside_function(statement)) {
      const std::string callee = path_text(value.child(0));
      const bool fails =
          is_one_of(callee, {"panic", "bail", "abort", "exit", "sys.exit", "os.Exit"});
      if (!callee.contains("assert"))
        drop(fails ? MutantKind::error_path : MutantKind::dropped_call, statement);
    }
  }

  void change_return(Node statement) {
    if (language_ == Language::go) {
      const auto values = statement.child(0).children();
      const Node last = values.empty() ? Node() : values.back();
      const std::string name = path_text(last);
      if (name.starts_with("err") || name.starts_with("Err") || name == "fmt.Errorf()")
        replace(MutantKind::error_path, last, "nil", statement);
    } else if (is_c_family(language_) &&
               is_failure_value(statement.child(0).text().substr(0, 100)) &&
               statement.enclosing({"if_statement"})) {
      drop(MutantKind::error_path, statement);
    }
  }

  Language language_;
};

}  // namespace

std::string ProposedMutant::applied_to(std::string_view text) const {
  return std::string(text).replace(start, end - start, replacement);
}

std::string_view name_of(ProposedMutant::Kind kind) {
  constexpr std::array names{"boundary", "condition", "dropped_call", "error_path"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<ProposedMutant> propose_mutants(const std::string& path, const std::string& text) {
  // Each mutant is parsed again, so their number is bounded by the file's size.
  constexpr std::size_t most_parsed_bytes = std::size_t{32} << 20;
  const auto document = Document::parse(path, text);
  if (!document || !document->clean() || is_test_file(path)) return {};
  Proposer proposer(document->language());
  document->root().walk([&](Node node) { return proposer.visit(node); });
  const auto& all = proposer.found;

  std::vector<ProposedMutant> mutants;
  const std::size_t stride = 1 + (all.size() * text.size() / most_parsed_bytes);
  for (std::size_t at = 0; at < all.size(); at += stride)
    if (Document(document->language(), all[at].applied_to(text)).clean())
      mutants.push_back(all[at]);
  std::ranges::sort(mutants, {},
                    [](const ProposedMutant& one) { return std::pair(one.start, one.end); });
  return mutants;
}

}  // namespace proctor
