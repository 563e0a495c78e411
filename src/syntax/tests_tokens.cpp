#include <cctype>

#include "syntax/outline.hpp"
#include "syntax/tests_parts.hpp"

namespace proctor {

bool is_literal(std::string_view token) {
  return !token.empty() &&
         (token[0] == '"' || std::isdigit(static_cast<unsigned char>(token[0])) != 0);
}

std::string token_of(Node node) {
  if (!node.is_string()) return std::string(node.text());
  return '"' + replace_all(replace_all(string_content(node), "\\'", "'"), "\\\"", "\"");
}

Tokens all_tokens_of(Node node) {
  Tokens tokens;
  node.walk([&](Node part) {
    if (part.is_comment() || part.is("line_continuation")) return false;
    if (part.is("concatenated_string") || (!part.is_string() && !part.is_leaf())) return true;
    const std::string token = token_of(part);
    const std::string_view last = tokens.empty() ? std::string_view() : tokens.back();
    if (token.starts_with('"') && last.starts_with('"')) {
      tokens.back() += token.substr(1);
    } else if ((last == "is" && token == "not") || (last == "not" && token == "in")) {
      tokens.back() += " " + token;
    } else if (!trim(token).empty()) {
      tokens.push_back(token);
    }
    return false;
  });
  return tokens;
}

Tokens tokens_of(Node node) {
  Tokens tokens = all_tokens_of(node);
  std::erase_if(tokens, [](const auto& token) { return is_one_of(token, {",", ";"}); });
  return tokens;
}

Strings chain_of(Node node) {
  constexpr std::size_t longest = 32;
  Strings names;
  for (std::size_t step = 0; node && step < longest; ++step) {
    if (node.is_leaf()) {
      names.emplace_back(node.text());
      std::ranges::reverse(names);
      return names;
    }
    if (node.is_any({"call", "call_expression", "macro_invocation"})) {
      node = node.field(node.is("macro_invocation") ? "macro" : "function");
    } else if (node.is_any({"attribute", "member_expression", "selector_expression",
                            "field_expression", "scoped_identifier"})) {
      names.emplace_back(node.child(1).text());
      node = node.child(0);
    } else {
      break;
    }
  }
  return {};
}

std::optional<bool> constant_value(Node condition) {
  while (condition.is_any({"parenthesized_expression", "condition_clause"}))
    condition = condition.child(0);
  if (is_one_of(condition.text(), {"true", "True", "1"})) return true;
  if (is_one_of(condition.text(), {"false", "False", "0"})) return false;
  return std::nullopt;
}

}  // namespace proctor
