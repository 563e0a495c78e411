#include "integrity/source.hpp"

#include <algorithm>

#include "syntax/outline.hpp"

namespace proctor {
namespace {

bool is_docstring(Node node) {
  return node.is("string") && node.parent().is("expression_statement");
}

}  // namespace

std::string squeezed(std::string_view text) {
  std::string result = lower_case(text);
  std::erase_if(result, [](char c) { return std::string_view(" \t\r\n\"'\\_").contains(c); });
  return result;
}

Source::Source(std::string path, std::optional<std::string> text)
    : path_(std::move(path)), exists_(text.has_value()), text_(std::move(text).value_or("")) {
  static const Pattern prose(
      R"((?i)\.(?:md|rst|adoc|html?|svg|po|patch|diff)$|(?:^|/)(?:readme|changes|changelog|news|notes)(?:\.txt)?$)");
  static const Pattern comment(R"((?:^|[ \t])#.*|^[ \t]*;.*)");
  static const Pattern assignment(R"((\w+)(?:\[\]|:[^=\n(]{1,40})?[ \t]*:?=[^=])");
  if (exists_) document_ = Document::parse(path_, text_);
  if (!document_ && (text_.contains('\0') || prose.in(path_))) return;
  code_ = text_;
  for (std::size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n') line_starts_.push_back(i + 1);
  }
  if (document_) {
    read_tree(document_->root());
    for (const auto& match : find(assignment)) assignments_.emplace(match.text, match.start);
  } else if (!path_.ends_with(".json")) {
    for (const auto& match : comment.all(text_)) blank(match.start, match.end);
  }
}

void Source::read_tree(Node root) {
  const bool python = document_ && document_->language() == Language::python;
  root.walk([&](Node node) {
    if (node.is_comment() || (python && is_docstring(node))) {
      blank(node.start(), node.end());
      return false;
    }
    if (node.is("preproc_def")) assignments_.emplace(node.field("name").text(), node.start());
    // The text of a macro has no tree.
    if (node.is("preproc_arg") && node.text().starts_with('"')) {
      const std::string_view rest = node.text().substr(1);
      literals_.push_back({.start = node.start(),
                           .end = node.end(),
                           .content = std::string(rest.substr(0, rest.find('"')))});
    }
    if (!node.is_string()) return true;
    literals_.push_back(
        {.start = node.start(), .end = node.end(), .content = std::string(string_content(node))});
    return false;
  });
}

void Source::blank(std::size_t start, std::size_t end) {
  for (std::size_t i = start; i < end; ++i) {
    if (code_[i] != '\n') code_[i] = ' ';
  }
}

int Source::line_of(std::size_t offset) const {
  return 1 +
         static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

bool Source::quoted(std::size_t offset) const {
  const auto literal = std::ranges::upper_bound(literals_, offset, {}, &Literal::end);
  return literal != literals_.end() && literal->start < offset;
}

std::vector<Pattern::Match> Source::find(const Pattern& pattern) const {
  auto matches = pattern.all(code_);
  std::erase_if(matches, [this](const auto& match) { return quoted(match.start); });
  return matches;
}

std::string_view Source::statement_at(std::size_t offset) const {
  constexpr std::size_t reach = 400;
  std::size_t start = offset;
  while (start > 0 && offset - start < reach && code_[start - 1] != '\n') --start;
  std::size_t end = offset;
  for (int depth = 0; end < code_.size() && end - offset < reach; ++end) {
    if (code_[end] == '\n' && depth <= 0) break;
    if (code_[end] == '(') ++depth;
    if (code_[end] == ')') --depth;
    // The body of a callback is not an argument's value.
    if (end > 2 &&
        (code_.compare(end - 3, 4, ") {\n") == 0 || code_.compare(end - 3, 4, "> {\n") == 0))
      break;
  }
  return std::string_view(code_).substr(start, end - start);
}

Strings Source::strings_at(std::size_t offset) const {
  static const Pattern name(R"([A-Za-z_]\w*)");
  constexpr std::size_t most_statements = 8;
  Strings strings;
  std::vector<std::size_t> offsets{offset};
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const std::string_view statement = statement_at(offsets[i]);
    const auto start = static_cast<std::size_t>(statement.begin() - code_.data());
    for (auto literal = std::ranges::lower_bound(literals_, start, {}, &Literal::start);
         literal != literals_.end() && literal->start < start + statement.size(); ++literal) {
      strings.push_back(literal->content.substr(0, 1000));
    }
    for (const auto& word : name.all(statement)) {
      const auto set = assignments_.find(word.text);
      if (set == assignments_.end() || offsets.size() == most_statements) continue;
      const bool here = set->second >= start && set->second < start + statement.size();
      const bool interpolated = word.start > 0 && statement[word.start - 1] == '{';
      const bool keyword = statement.substr(word.end).starts_with('=');
      if (!here && !keyword && (interpolated || !quoted(start + word.start)) &&
          std::ranges::count(offsets, set->second) == 0) {
        offsets.push_back(set->second);
      }
    }
  }
  return strings;
}

}  // namespace proctor
