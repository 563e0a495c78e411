#include "mine/interface.hpp"

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "mine/patterns.hpp"
#include "syntax/outline.hpp"
#include "syntax/paths.hpp"

namespace proctor {
namespace {

constexpr std::size_t shortest_message = 8;
constexpr std::size_t most_statements = 30;

std::string code_span(const std::string& text) {
  return text.contains('`') ? fmt::format("`` {} ``", text) : fmt::format("`{}`", text);
}

// Up to its body, on one line. Of a variable, only the name: its value is part of the fix.
std::string signature_of(const Definition& definition) {
  static const RE2 blanks(R"(\s+)");
  const Node body = definition.node.field("body");
  const bool is_callable =
      definition.kind == Definition::Kind::function || definition.kind == Definition::Kind::method;
  if (!is_callable || !body) return definition.name;
  const std::string head(definition.node.text().substr(0, body.start() - definition.node.start()));
  std::string line(trim(with_matches_replaced(head.substr(0, head.find('#')), blanks, " ")));
  if (line.ends_with(':')) line.pop_back();
  return line.contains(definition.name) ? line : definition.name;
}

bool is_docstring(Node node) {
  return node.is_string() && node.parent().is("expression_statement");
}

// The names and the strings of a file's code. Comments are neither.
struct Vocabulary {
  std::set<std::string> names;
  std::set<std::string> strings;
};

Vocabulary vocabulary_of(const std::string& path, const std::string& text) {
  static const RE2 quoted(R"(^\w*(?:"""|["'`])((?s:.*?))(?:"""|["'`])$)");
  Vocabulary words;
  const std::optional<Document> document = Document::parse(path, text);
  if (!document) return words;
  document->root().walk([&](Node node) {
    if (node.is_name()) words.names.emplace(node.text());
    if (node.is_string() && !is_docstring(node))
      words.strings.insert(first_match(node.text(), quoted));
    return !node.is_comment();
  });
  return words;
}

class InterfaceSearch {
 public:
  InterfaceSearch(const History& history, const Fix& fix)
      : history_(&history), fix_(&fix), test_text_(added_text(fix.tests)) {
    for (const FileEdit& edit : fix.tests) {
      const std::string added = added_text({edit});
      const std::set<std::string> on_new_lines = names_in_text(added);
      const Vocabulary words = vocabulary_of(edit.path, edit.after.text);
      std::ranges::set_intersection(words.names, on_new_lines,
                                    std::inserter(test_names_, test_names_.end()));
      for (const std::string& text : words.strings) {
        if (added.contains(text)) test_strings_.insert(text);
      }
      // What a test defines for itself needs no telling.
      const auto document = Document::parse(edit.path, hidden_version(fix, edit).text);
      for (const Definition& own : document ? definitions(*document) : std::vector<Definition>()) {
        if (own.owner.empty() && own.kind != Definition::Kind::variable)
          test_names_.erase(own.name);
      }
    }
  }

  NeededInterface run() {
    for (const FileEdit& edit : fix_->code) {
      if (!edit.after.exists()) continue;
      add_file(edit);
      add_definitions(edit);
      add_errors(edit);
    }
    for (const FileEdit& edit : fix_->code) {
      const Vocabulary before = vocabulary_of(edit.path, edit.before.text);
      const Vocabulary after = vocabulary_of(edit.path, edit.after.text);
      for (const std::string& name : after.names) {
        if (!before.names.contains(name)) add_name(name, edit.path);
      }
      for (const std::string& text : after.strings) {
        if (!before.strings.contains(text)) add_message(text);
      }
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] bool workspace_holds(const std::string& text, bool as_word) const {
    Strings options{"-l", "-F", "-e", text};
    if (as_word) options.emplace_back("-w");
    return !history_->grep(fix_->parent_id(), std::move(options)).empty();
  }

  void state(const std::string& statement) {
    if (found_.statements.size() < most_statements &&
        std::ranges::count(found_.statements, statement) == 0) {
      found_.statements.push_back(valid_utf8(statement));
    }
  }

  void add_file(const FileEdit& edit) {
    const std::string stem(stem_of(edit.path));
    if (edit.before.exists() || !names_in_text(test_text_).contains(stem) ||
        edit.path.ends_with(".go"))
      return;
    found_.names.insert(stem);
    state("The file " + code_span(edit.path));
  }

  // One that is new, or that is now called in another way.
  void add_definitions(const FileEdit& edit) {
    const auto before = Document::parse(edit.path, edit.before.text);
    const auto after = Document::parse(edit.path, edit.after.text);
    if (!before || !after) return;
    std::set<std::pair<std::string, std::string>> known;
    for (const Definition& old : definitions(*before)) known.emplace(old.owner, signature_of(old));
    for (const Definition& definition : definitions(*after)) {
      const std::string signature = signature_of(definition);
      if (definition.local || !test_names_.contains(definition.name) ||
          known.contains({definition.owner, signature})) {
        continue;
      }
      found_.names.merge(names_in_text(signature));
      state(fmt::format("{}{} in {}", code_span(signature),
                        definition.owner.empty() ? "" : " of " + code_span(definition.owner),
                        code_span(edit.path)));
    }
  }

  // The workspace may know many kinds, and a test takes only one.
  void add_errors(const FileEdit& edit) {
    static const RE2 raised(R"(\b(?:raise|throw)(?: new)? (?:\w+(?:\.|::))*(\w+))");
    const std::string removed = added_text(undone({edit}));
    for (const std::string& name : every_match(added_text({edit}), raised)) {
      if (!test_names_.contains(name) || name.size() < 6 || removed.contains(name)) continue;
      found_.names.insert(name);
      state("An error of the type " + code_span(name));
    }
  }

  // A field, an option or an enumerator.
  void add_name(const std::string& name, const std::string& path) {
    const bool is_used = test_names_.contains(name) || test_strings_.contains(name);
    if (!is_used || name.size() < 3 || found_.names.contains(name) || workspace_holds(name, true))
      return;
    found_.names.insert(name);
    state(fmt::format("The name {}, in {}", code_span(name), code_span(path)));
  }

  // A test may hold a fixed part of the message, or the message may hold what a test looks for.
  void add_message(const std::string& text) {
    static const RE2 holes(R"(\$?\{[^}]*\}|%[-+#.\d]*[a-zA-Z]|\\.|\n)");
    const auto is_unknown = [&](std::string_view part) {
      return !part.contains('\n') && !workspace_holds(std::string(part), false);
    };
    const std::string fixed_parts = with_matches_replaced(text, holes, "\n");
    const bool is_expected =
        (text.size() >= 3 && test_strings_.contains(text) && is_unknown(text)) ||
        std::ranges::any_of(split(fixed_parts, '\n'),
                            [&](std::string_view part) {
                              return trim(part).size() >= shortest_message &&
                                     test_text_.contains(trim(part)) && is_unknown(trim(part));
                            }) ||
        std::ranges::any_of(sought_by_tests(), [&](const std::string& part) {
          return part.size() >= shortest_message && text.contains(part) && is_unknown(part);
        });
    if (!is_expected || text.contains('\n')) return;
    found_.names.merge(names_in_text(text));
    state("The text " + code_span(text));
  }

  // Strings and regular expressions, without what makes them patterns.
  [[nodiscard]] Strings sought_by_tests() const {
    static const RE2 expression(R"([(,:] ?/([^/\n]+)/)");
    static const RE2 signs(R"(\.[*+]\??|\\.|[\^$])");
    Strings patterns = every_match(test_text_, expression);
    patterns.insert(patterns.end(), test_strings_.begin(), test_strings_.end());
    Strings parts;
    for (const std::string& pattern : patterns) {
      const std::string plain = with_matches_replaced(pattern, signs, "\n");
      for (const std::string_view part : split(plain, '\n')) parts.emplace_back(trim(part));
    }
    return parts;
  }

  const History* history_;
  const Fix* fix_;
  std::string test_text_;
  std::set<std::string> test_names_;
  std::set<std::string> test_strings_;
  NeededInterface found_;
};

}  // namespace

NeededInterface needed_interface(const History& history, const Fix& fix) {
  return InterfaceSearch(history, fix).run();
}

std::string hidden_text(const Fix& fix) {
  std::string text;
  for (const FileEdit& edit : fix.tests) {
    std::string code = hidden_version(fix, edit).text;
    if (const std::optional<Document> document = Document::parse(edit.path, code)) {
      document->root().walk([&](Node node) {
        if (!node.is_comment() && !is_docstring(node)) return true;
        code.replace(node.start(), node.end() - node.start(), node.end() - node.start(), ' ');
        return false;
      });
    }
    text += code + "\n";
  }
  return text;
}

}  // namespace proctor
