// Reads assertions from tokens, since the arguments of a Rust or C macro have no reliable tree.
#include <cctype>

#include "syntax/tests_parts.hpp"

namespace proctor {
namespace {

using Relation = Assertion::Relation;
using Words = std::initializer_list<std::string_view>;

bool has(const Strings& tokens, Words wanted) {
  return std::ranges::any_of(tokens, [&](const auto& token) { return is_one_of(token, wanted); });
}

int depth_change(std::string_view token) {
  if (is_one_of(token, {"(", "[", "{"})) return 1;
  return is_one_of(token, {")", "]", "}"}) ? -1 : 0;
}

// Cuts at each of the signs that lies outside all brackets.
std::vector<Tokens> cut(const Tokens& tokens, Words signs) {
  std::vector<Tokens> parts(1);
  int depth = 0;
  for (const std::string& token : tokens) {
    depth += depth_change(token);
    if (depth == 0 && is_one_of(token, signs)) {
      parts.emplace_back();
    } else {
      parts.back().push_back(token);
    }
  }
  if (parts.back().empty()) parts.pop_back();
  return parts;
}

Tokens unwrapped(Tokens tokens) {
  for (int round = 0; round < 4 && tokens.size() > 1 && tokens.front() == "("; ++round) {
    int depth = 0;
    const auto closer = std::ranges::find_if(
        tokens, [&](const auto& token) { return (depth += depth_change(token)) == 0; });
    if (closer != tokens.end() - 1) break;
    tokens = Tokens(tokens.begin() + 1, closer);
  }
  return tokens;
}

std::vector<Tokens> arguments_of(Node list) {
  const Tokens tokens = all_tokens_of(list);
  if (tokens.size() < 2) return {};
  return cut(Tokens(tokens.begin() + 1, tokens.end() - 1), {","});
}

// "assertNotEqual" and "ASSERT_NOT_EQUAL" both give assert, not, equal.
Strings words_in_name(std::string_view name) {
  std::string spaced;
  for (const char c : name) {
    if (std::isupper(static_cast<unsigned char>(c)) != 0 && !spaced.empty() &&
        std::islower(static_cast<unsigned char>(spaced.back())) != 0) {
      spaced += '_';
    }
    spaced += c;
  }
  Strings words;
  for (const std::string_view word : split(spaced, '_')) {
    if (!word.empty()) words.push_back(lower_case(word));
  }
  return words;
}

bool is_constant(const Tokens& tokens, bool value) {
  return tokens.size() == 1 && (value ? is_one_of(tokens[0], {"true", "True", "1"})
                                      : is_one_of(tokens[0], {"false", "False", "0"}));
}

Assertion equality(std::vector<Tokens> sides) {
  if (sides.size() > 2) sides.resize(2);
  if (sides.size() == 2 && sides[0] == sides[1])
    return {.relation = Relation::vacuous, .check = "", .operands = sides};
  const auto any_side = [&](Words words) {
    return std::ranges::any_of(sides, [&](const Tokens& side) { return has(side, words); });
  };
  if (any_side({"approx"})) return {.relation = Relation::near, .check = "", .operands = sides};
  return {.relation = any_side({"ANY", "anything"}) ? Relation::loose : Relation::equal,
          .check = "",
          .operands = sides};
}

std::optional<Assertion> comparison(const Tokens& tokens, bool negated) {
  for (const std::string_view sign :
       {"==", "===", "!=", "!==", "is not", "is", "not in", "in", "<=", ">=", "<", ">"}) {
    std::vector<Tokens> sides = cut(tokens, {sign});
    if (sides.size() != 2) continue;
    if (sign.ends_with("in"))
      return Assertion{.relation = Relation::loose,
                       .check = (sign == "in") == negated ? "not in" : "in",
                       .operands = sides};
    if (sign[0] == '<' || sign[0] == '>') {
      if ((sign[0] == '>') != negated) std::swap(sides[0], sides[1]);
      return Assertion{.relation = Relation::below,
                       .check = (sign.size() == 2) == negated ? "<" : "<=",
                       .operands = sides};
    }
    if (is_one_of(sign, {"==", "===", "is"}) != negated) return equality(sides);
    return Assertion{.relation = Relation::loose, .check = "not equal", .operands = sides};
  }
  return std::nullopt;
}

Assertion predicate(const Tokens& tokens, bool negated) {
  if (is_constant(tokens, !negated))
    return {.relation = Relation::vacuous, .check = "", .operands = {tokens}};
  const auto open = std::ranges::find(tokens, "(");
  if (!negated && open != tokens.begin() && open != tokens.end() &&
      is_one_of(*(open - 1), {"DeepEqual", "Equal"})) {
    const auto sides = cut(unwrapped(Tokens(open, tokens.end())), {","});
    if (sides.size() == 2) return equality(sides);
  }
  const bool loose = has(tokens, {"isinstance", "instanceof", "includes", "contains", "Contains",
                                  "startswith", "startsWith", "starts_with", "HasPrefix", "is_ok",
                                  "is_some", "is_empty", "strstr", "len", "length", "isclose"});
  return {.relation = loose ? Relation::loose : Relation::truthy,
          .check = negated ? "not" : "",
          .operands = {tokens}};
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
void read_condition(Tokens tokens, bool negated, int depth, std::vector<Assertion>& found) {
  tokens = unwrapped(std::move(tokens));
  if (tokens.empty()) return;
  const auto alternatives = cut(tokens, {"or", "||"});
  const auto parts = alternatives.size() > 1 ? alternatives : cut(tokens, {"and", "&&"});
  if (parts.size() > 1 && ((alternatives.size() > 1) != negated || depth == 0)) {
    const bool settled =
        std::ranges::any_of(parts, [&](const Tokens& part) { return is_constant(part, !negated); });
    found.push_back({.relation = settled ? Relation::vacuous : Relation::either,
                     .check = "",
                     .operands = parts});
  } else if (parts.size() > 1) {
    for (const Tokens& part : parts) read_condition(part, negated, depth - 1, found);
  } else if (auto compared = tokens[0] == "not" ? std::nullopt : comparison(tokens, negated)) {
    found.push_back(std::move(*compared));
  } else if (is_one_of(tokens[0], {"not", "!"}) && depth > 0) {
    read_condition(Tokens(tokens.begin() + 1, tokens.end()), !negated, depth - 1, found);
  } else {
    found.push_back(predicate(tokens, negated));
  }
}

std::vector<Assertion> condition(Tokens tokens, bool negated) {
  std::vector<Assertion> found;
  read_condition(std::move(tokens), negated, 6, found);
  return found;
}

Assertion named_check(const Strings& words, std::vector<Tokens> arguments) {
  const std::string check = join(words, " ");
  const bool negated = has(words, {"not", "ne", "strne", "no"});
  if (has(words, {"raises", "throw", "throws", "rejects", "panics", "warns", "death"}))
    return {.relation = negated ? Relation::other : Relation::raises,
            .check = negated ? check : "",
            .operands = arguments};
  if (is_one_of(check, {"pass", "succeed"}))
    return {.relation = Relation::vacuous, .check = check, .operands = arguments};
  if (negated) return {.relation = Relation::loose, .check = check, .operands = arguments};
  if (has(words, {"almost", "near", "close", "within", "delta", "epsilon"}))
    return {.relation = Relation::near, .check = "", .operands = arguments};
  const bool greater = has(words, {"greater", "gt", "ge", "above"});
  if ((greater || has(words, {"less", "lt", "le", "below"})) && arguments.size() >= 2) {
    arguments.resize(2);
    if (greater) std::swap(arguments[0], arguments[1]);
    return {.relation = Relation::below,
            .check = has(words, {"equal", "le", "ge"}) ? "<=" : "<",
            .operands = arguments};
  }
  if (has(words, {"in", "contain", "contains", "include", "includes", "match", "matches", "regex",
                  "instance", "defined", "like"}) &&
      !has(words, {"snapshot"})) {
    return {.relation = Relation::loose, .check = check, .operands = arguments};
  }
  if (arguments.size() >= 2 && (has(words, {"equal", "equals", "eq", "eql", "streq", "same"}) ||
                                is_one_of(check, {"is", ""}))) {
    return equality(std::move(arguments));
  }
  return {.relation = Relation::other, .check = check, .operands = arguments};
}

std::vector<Assertion> read_check(const Strings& names, std::vector<Tokens> arguments,
                                  bool matcher) {
  Strings words = words_in_name(join(names, "_"));
  std::erase_if(words, [](const std::string& word) {
    return is_one_of(word, {"assert", "expect", "require", "check", "test", "to", "be", "message",
                            "should", "strict", "debug"});
  });
  const std::string check = join(words, " ");
  const bool plain = check.empty() && (!matcher || arguments.size() == 1);
  if (!arguments.empty() && (plain || is_one_of(check, {"true", "ok", "truthy", "is true"})))
    return condition(arguments[0], false);
  if (!arguments.empty() && is_one_of(check, {"false", "not ok", "falsy", "is false"}))
    return condition(arguments[0], true);
  return {named_check(words, std::move(arguments))};
}

// `expect(subject).not.toBe(expected)`, and chai's `expect(subject).to.be.true`.
std::vector<Assertion> read_expectation(Node node, const Strings& names) {
  std::vector<Tokens> arguments;
  for (Node link = node; link;
       link = link.field(link.is("call_expression") ? "function" : "object")) {
    if (!link.is("call_expression")) continue;
    std::vector<Tokens> more = arguments_of(link.field("arguments"));
    if (link.field("function").is("identifier") && more.size() > 1) more.resize(1);
    arguments.insert(arguments.begin(), more.begin(), more.end());
  }
  // With no matcher, nothing is checked.
  if (names.size() == 1)
    return {{.relation = Relation::vacuous, .check = "", .operands = arguments}};
  return read_check(Strings(names.begin() + 1, names.end()), std::move(arguments), true);
}

bool is_go_failure(Node call) {
  const Strings names = chain_of(call);
  return call.is("call_expression") && names.size() == 2 &&
         is_one_of(names[0], {"t", "b", "tb", "f"}) &&
         is_one_of(names[1], {"Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow"});
}

// `if got != want { t.Errorf(…) }`
AssertionSite read_go_guard(Node guard) {
  const Node block = guard.field("consequence");
  const Node statements = block.child(0).is("statement_list") ? block.child(0) : block;
  if (std::ranges::none_of(statements.children(),
                           [](Node statement) { return is_go_failure(statement.child(0)); })) {
    return {};
  }
  AssertionSite site{.assertions = condition(all_tokens_of(guard.field("condition")), true),
                     .end = block.end()};
  // What `if got := f(1); …` computes is part of what it asserts.
  const auto assigned = cut(all_tokens_of(guard.field("initializer")), {":=", "="});
  if (assigned.size() != 2) return site;
  for (Assertion& assertion : site.assertions) {
    const auto variable = std::ranges::find(assertion.operands, assigned[0]);
    if (variable != assertion.operands.end()) *variable = assigned[1];
    if (site.assertions.size() > 16) break;
  }
  return site;
}

bool names_a_check(const Strings& names, Language language) {
  const Strings words = words_in_name(names.back());
  if (words.empty()) return false;
  const bool qualified = names.size() > 1;
  if (qualified && is_one_of(names[0], {"assert", "require"})) return true;
  if (names[0] == "pytest") return is_one_of(words[0], {"raises", "warns", "fail"});
  if (is_script(language) && qualified && is_one_of(names[0], {"t", "st", "tt"})) {
    return !is_one_of(words[0], {"end", "plan", "log", "comment", "teardown", "timeout",
                                 "diagnostic", "after", "before", "skip", "todo"}) &&
           !is_one_of(names[1], {"mock", "context"});
  }
  if (words[0] == "assert" || has(names, {"should"})) return true;
  if (qualified && !is_one_of(names[0], {"self", "this"})) return false;
  if (names.back() == "require") return false;
  return is_one_of(words[0], {"expect", "check", "verify", "require", "fail"}) ||
         has(words, {"assert"}) || names.back() == "SUCCEED";
}

std::vector<Assertion> read_call(Node node, Language language) {
  const Strings names = chain_of(node);
  if (names.empty()) return {};
  if (is_script(language) && names[0] == "expect") return read_expectation(node, names);
  if (node.is("member_expression")) return {};
  if (language == Language::go && is_go_failure(node))
    return {{.relation = Relation::other, .check = "fail"}};
  if (!names_a_check(names, language)) return {};
  std::vector<Tokens> arguments = arguments_of(
      node.is("macro_invocation") ? node.child_of_type("token_tree") : node.field("arguments"));

  if (language == Language::go && !arguments.empty() && arguments[0] == Tokens{"t"})
    arguments.erase(arguments.begin());
  // A mock's `assert_called_with`, or `value.should.equal`, is about its receiver.
  if (names.size() > 1 && (names.back().starts_with("assert_") || has(names, {"should"})) &&
      names[0] != "self" && language != Language::rust) {
    arguments.insert(arguments.begin(), all_tokens_of(node.field("function")));
    return {{.relation = Relation::other, .check = names.back(), .operands = arguments}};
  }
  // A project's own `check(input, expected)` does not take a condition.
  if (is_one_of(names.back(), {"check", "expect", "verify"}) && arguments.size() > 1)
    return {{.relation = Relation::other, .check = names.back(), .operands = arguments}};
  return read_check({names.back()}, std::move(arguments), false);
}

}  // namespace

AssertionSite assertions_at(Node node, Language language) {
  AssertionSite site{.end = node.end()};
  if (node.is("assert_statement")) {
    site.assertions = condition(all_tokens_of(node.child(0)), false);
  } else if (language == Language::go && node.is("if_statement")) {
    site = read_go_guard(node);
  } else if (node.is_any({"call", "call_expression", "macro_invocation", "member_expression"})) {
    site.assertions = read_call(node, language);
  }
  for (Assertion& assertion : site.assertions) {
    assertion.line = node.line();
    for (Tokens& operand : assertion.operands) {
      operand = unwrapped(std::move(operand));
      std::erase_if(operand, [](const auto& token) { return is_one_of(token, {",", ";"}); });
    }
  }
  return site;
}

}  // namespace proctor
