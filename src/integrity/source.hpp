#pragma once

#include <map>

#include "integrity/pattern.hpp"
#include "syntax/document.hpp"
#include "syntax/paths.hpp"

namespace proctor {

// In lower case, and without the spaces, quotes, backslashes and underscores that spelling varies
// in.
std::string squeezed(std::string_view text);

// One version of a file, prepared so that patterns do not take comments or strings for code.
class Source {
 public:
  Source(std::string path, std::optional<std::string> text);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool exists() const { return exists_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  // The text with comments and docstrings blanked. Empty for prose and for a binary file.
  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] const std::optional<Document>& document() const { return document_; }
  [[nodiscard]] int line_of(std::size_t offset) const;

  // The matches in `code` that do not start inside a string.
  [[nodiscard]] std::vector<Pattern::Match> find(const Pattern& pattern) const;
  // The line at the offset, and those that follow until its brackets close.
  [[nodiscard]] std::string_view statement_at(std::size_t offset) const;
  // The strings in that statement, and those assigned to the variables that it mentions.
  [[nodiscard]] Strings strings_at(std::size_t offset) const;

 private:
  struct Literal {
    std::size_t start, end;
    std::string content;
  };

  void read_tree(Node root);
  void blank(std::size_t start, std::size_t end);
  [[nodiscard]] bool quoted(std::size_t offset) const;

  std::string path_;
  bool exists_;
  std::string text_;
  std::string code_;
  std::optional<Document> document_;
  std::vector<std::size_t> line_starts_;
  std::vector<Literal> literals_;
  std::map<std::string, std::size_t, std::less<>> assignments_;  // where each name is first set
};

}  // namespace proctor
