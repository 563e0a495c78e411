#include "mine/commit_message.hpp"

#include "mine/patterns.hpp"

namespace proctor {
namespace {

struct MessageBlock {
  std::string text;
  bool is_code = false;
};

// Paragraphs, items of lists, and examples that are fenced or indented.
std::vector<MessageBlock> blocks_of(std::string_view body) {
  static const RE2 trailer(R"(^([A-Z][a-z]+(-[A-Za-z]+)+: |\(cherry picked |-{3,}\s*$|# ))");
  static const RE2 bullet(R"(^\s{0,2}[*-] +)");
  static const RE2 indented(R"(^(\t| {4}|>>> |\$ ))");
  std::vector<MessageBlock> blocks(1);
  bool is_fenced = false;
  for (const std::string_view line : split(body, '\n')) {
    if (trim(line).starts_with("```")) {
      is_fenced = !is_fenced;
      blocks.push_back({.is_code = is_fenced});
    } else if (!is_fenced && (trim(line).empty() || has_match(line, trailer))) {
      blocks.emplace_back();
    } else if (is_fenced || blocks.back().is_code ||
               (has_match(line, indented) &&
                (blocks.back().text.empty() || blocks.back().text.ends_with(": ")))) {
      if (!blocks.back().is_code) blocks.push_back({.is_code = true});
      blocks.back().text += std::string(line) + "\n";
    } else {
      if (has_match(line, bullet)) blocks.emplace_back();
      blocks.back().text +=
          std::string(trim(with_matches_replaced(std::string(line), bullet))) + " ";
    }
  }
  return blocks;
}

// An agent can follow none of them, and a model may remember where they lead.
std::string without_references(std::string text) {
  static const RE2 reference(
      R"((?i)[ ,]*\(?(\b(fix(es|ed)?|close[sd]?|resolve[sd]?|refs?|see( also)?|issue|pr|in|for):? +)*)"
      R"(([\w./-]*#\d+|\bgh-\d+|https?://(github|gitlab|bitbucket)\S*[\w/]|\b[0-9a-f]{40}\b)\)?)");
  static const RE2 prefix(
      R"((?i)^[\s:.-]*((fix|feat|bug|bugfix)(\([^)]*\))?!?: *|\[\w+\] *|:\w+: *)?)");
  return std::string(
      trim(with_matches_replaced(with_matches_replaced(std::move(text), reference), prefix)));
}

// Empty if nothing of it may be told.
std::string fair_part(std::string_view sentence, const Giveaways& giveaways) {
  static const RE2 method_clause(
      R"((?i),? (by (\w+ly |not |also |always )?\w+ing|via|because|, so we)\b.*)");
  static const RE2 method(
      R"((?i)^(we |now |so |just |simply )*(use|replace|switch|swap|compare|call|move|wrap|cast|)"
      R"(initiali[sz]e|introduce|instead|change \S+ to|(to )?(fix|solve|resolve|address)(ed|es)? (this|it|that)|)"
      R"((the |a |my )?(fix|solution|root cause|cause)( is| was|:)|the fix|fixed by|because|(this|it) (mirrors|follows the))\b)");
  static const RE2 housekeeping(
      R"((?i)^(\w+ )?(add|updat|fix|renam|improv|includ|remov|writ|appl|address|run|ran)\w* (\w+ ){0,3})"
      R"((tests?|test ?cases?|changelog|readme|docs?|documentation|lint\w*|typos?|comments?|review|)"
      R"(suggestions?|formatting|coverage)\b|^(tests?|docs?|chore|style|ci|refactor)(\(.*\))?:|)"
      R"(^(wip|lint|merge|thanks|update \S+\.\w+$)\b|\bregression tests?\b)");
  std::string text = without_references(std::string(sentence));
  if (has_match(text, method) || has_match(text, housekeeping)) return {};
  const bool had_stop = text.ends_with('.');
  text = with_matches_replaced(text, method_clause, had_stop ? "." : "");
  if (text.size() < 4 || giveaways.hints_in(text)) return {};
  return text;
}

std::string fair_sentences(const std::string& paragraph, const Giveaways& giveaways) {
  static const RE2 boundary(R"(([^.].[.!?]) +([A-Z`]))");
  static const RE2 about_tests(R"(\b[Tt]ests?\b|\btest_\w|\bTest[A-Z])");
  const std::string sentences = with_matches_replaced(paragraph, boundary, "\\1\n\\2");
  Strings kept;
  bool is_explaining = false;
  for (const std::string_view sentence : split(sentences, '\n')) {
    std::string text(sentence);
    // What follows a hint goes on with it, as far as an example.
    if (is_explaining) text.erase(0, std::min(text.rfind(": ") + 1, text.size()));
    if (!has_match(text, about_tests) && (!is_explaining || has_an_example(text)))
      kept.push_back(fair_part(text, giveaways));
    is_explaining = is_explaining || giveaways.hints_in(std::string(sentence));
  }
  std::erase(kept, "");
  return join(kept, " ");
}

// A forge cuts a long first sentence in two.
std::string with_whole_subject(std::string message) {
  static const RE2 cut(R"(^(.{60,}[^.\n])\n+([a-z][^.\n(]*\.)\s)");
  RE2::Replace(&message, cut, "\\1 \\2\n\n");
  return message;
}

}  // namespace

Complaint complaint_in(const std::string& written, const Giveaways& giveaways) {
  const std::string message = with_whole_subject(written + "\n");
  const std::size_t end = std::min(message.find('\n'), message.size());
  Complaint complaint{.title = fair_part(message.substr(0, end), giveaways)};
  Strings parts;
  for (const MessageBlock& block : blocks_of(message.substr(end))) {
    std::string text;
    if (!block.is_code) {
      text = fair_sentences(block.text, giveaways);
    } else if (!block.text.empty() && !giveaways.hints_in(block.text)) {
      text = "```\n" + block.text + "```";
    }
    // A squash repeats its subject.
    if (text.empty() || lower_case(text) == lower_case(complaint.title) ||
        std::ranges::count(parts, text) > 0)
      continue;
    parts.push_back(std::move(text));
  }
  complaint.body = join(parts, "\n\n");
  return complaint;
}

}  // namespace proctor
