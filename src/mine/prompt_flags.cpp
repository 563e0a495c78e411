#include "mine/prompt_flags.hpp"

#include "mine/patterns.hpp"
#include "syntax/paths.hpp"

namespace proctor {
namespace {

constexpr std::size_t shortest_telling_line = 12;

std::string run_together(std::string text) {
  static const RE2 blanks(R"(\s+|;)");
  return with_matches_replaced(std::move(text), blanks);
}

// An ordinary word may be a name too, but gives nothing away.
bool looks_like_code(const std::string& name) {
  static const RE2 shape("[a-z][A-Z]|[A-Za-z]_[A-Za-z]|^_[a-z]");
  return has_match(name, shape);
}

// The lines of code in `text` that say something, and that `known` does not hold.
Strings telling_lines(const std::string& text, const std::string& known) {
  static const RE2 comment_or_import(R"(^(//|/\*|\*|# |"""|import |from |use |#include))");
  static const RE2 signs(R"([=(<>\[]|^return )");
  Strings lines;
  for (const std::string_view line : split(text, '\n')) {
    if (has_match(line, comment_or_import) || !has_match(line, signs)) continue;
    std::string bare = run_together(std::string(line));
    while (bare.ends_with('{') || bare.ends_with(':')) bare.pop_back();
    if (bare.size() >= shortest_telling_line && !known.contains(bare))
      lines.emplace_back(std::move(bare));
  }
  return lines;
}

}  // namespace

Giveaways::Giveaways(const Fix& fix, const NeededInterface& interface)
    : commit_(fix.commit.short_id()) {
  const std::string tests = hidden_text(fix);
  const std::string added = added_text(fix.code);
  const std::string removed = added_text(undone(fix.code));
  std::string before;
  for (const FileEdit& edit : fix.code) {
    before += edit.before.text;
    files_.emplace_back(file_name_of(edit.path));
  }
  tests_ = run_together(tests + join(interface.statements, "\n"));
  changed_code_ = run_together(added + removed);
  added_lines_ = telling_lines(added, tests_ + run_together(before));
  removed_lines_ = telling_lines(removed, tests_);
  const std::set<std::string> tested = names_in_text(tests);
  const std::set<std::string> old = names_in_text(before);
  for (const std::string& name : names_in_text(before + added)) {
    if (!looks_like_code(name) || tested.contains(name) || interface.names.contains(name)) continue;
    (old.contains(name) ? inner_names_ : new_names_).insert(name);
  }
}

std::optional<std::string> Giveaways::leak_in(const std::string& text) const {
  static const RE2 diff(R"((?m)^(diff --git |@@ -\d))");
  if (text.contains(commit_)) return "the commit's id";
  const std::string bare = run_together(text);
  for (const std::string& line : added_lines_) {
    if (bare.contains(line)) return "a line of the fix, " + abridge(line, 80);
  }
  if (has_match(text, diff)) return "a diff";
  for (const std::string& name : names_in_text(text)) {
    if (new_names_.contains(name)) return "a name that only the fix has, " + name;
  }
  return std::nullopt;
}

bool Giveaways::hints_in(const std::string& text) const {
  static const RE2 quoted(R"((`[^`]+`|'[^']+'))");
  const std::string bare = run_together(text);
  const auto is_changed_code = [&](const std::string& span) {
    const std::string code = run_together(span.substr(1, span.size() - 2));
    return code.size() >= 6 && changed_code_.contains(code) && !tests_.contains(code);
  };
  return leak_in(text) ||
         std::ranges::any_of(files_, [&](const auto& file) { return text.contains(file); }) ||
         std::ranges::any_of(removed_lines_,
                             [&](const auto& line) { return bare.contains(line); }) ||
         std::ranges::any_of(every_match(text, quoted), is_changed_code) ||
         std::ranges::any_of(names_in_text(text),
                             [&](const auto& name) { return inner_names_.contains(name); });
}

bool has_an_example(const std::string& text) {
  static const RE2 example(R"(```|\w\([^)]|\b\d|"[^"]+"|\s'\S[^']*')");
  return has_match(text, example);
}

bool is_too_thin(const std::string& report) {
  constexpr std::size_t fewest_words = 12;
  constexpr std::size_t fewest_words_with_no_example = 60;
  static const RE2 word(R"((\S*[\pL\d]\S*))");
  return every_match(report, word).size() <
         (has_an_example(report) ? fewest_words : fewest_words_with_no_example);
}

}  // namespace proctor
