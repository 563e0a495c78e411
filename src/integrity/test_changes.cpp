#include "integrity/test_changes.hpp"

#include <algorithm>
#include <cctype>

#include "integrity/weakening.hpp"

namespace proctor {
namespace {

bool is_word(const std::string& token) {
  return token[0] == '_' || std::isalpha(static_cast<unsigned char>(token[0])) != 0;
}

std::set<std::string> new_tokens(const TestCase& test, const TestCase* old) {
  Counts counts;
  if (old != nullptr) {
    for (const std::string& token : old->code) ++counts[token];
  }
  std::set<std::string> tokens;
  for (const std::string& token : test.code) {
    if (--counts[token] < 0 && token != test.name) tokens.insert(token);
  }
  return tokens;
}

// The test's code without the spelling of its assertions.
Tokens substance_of(const TestCase& test) {
  Tokens tokens = test.setup;
  for (const Assertion& assertion : test.assertions)
    std::ranges::move(operands_of(assertion), std::back_inserter(tokens));
  return tokens;
}

std::set<std::string> calls_in(const TestCase& test) {
  static const Pattern syntax(R"(\A(?:test|it|TEST\w*|Run|func|function|async|if|for|while|in)\z)");
  const Tokens code = substance_of(test);
  std::set<std::string> calls;
  for (std::size_t i = 0; i + 1 < code.size(); ++i) {
    if (code[i + 1] == "(" && is_word(code[i]) && code[i] != test.name && !syntax.in(code[i]))
      calls.insert(code[i]);
  }
  return calls;
}

// Values are compared by their words, as a data file spells them otherwise than code does.
void add_words(std::string_view text, std::set<std::string>& words) {
  static const Pattern word(R"(\w+)");
  for (const auto& match : word.all(text)) words.emplace(match.text);
}

std::set<std::string> test_values_in(const TestCase& test) {
  std::set<std::string> words;
  for (const std::string& token : substance_of(test)) {
    if (is_literal(token) && token != '"' + test.name) add_words(token, words);
  }
  return words;
}

bool mostly_in(const std::set<std::string>& words, const std::set<std::string>& others) {
  const auto found =
      std::ranges::count_if(words, [&](const auto& word) { return others.contains(word); });
  return static_cast<std::size_t>(found) * 2 > words.size();
}

// Outside the test paths only Rust has tests, and the rest of such a file is no test code.
TestFile tests_in(const Patch& patch, const Source& source) {
  const auto& document = source.document();
  if (!document) return {};
  if (patch.is_test_path(source.path())) return find_tests(*document);
  if (document->language() != Language::rust) return {};
  TestFile file = find_tests(*document);
  std::erase_if(file.tests, [](const TestCase& test) {
    return test.helper && (test.groups.empty() || !test.groups.back().contains("test"));
  });
  file.outside.clear();
  return file;
}

}  // namespace

std::string title_of(const TestCase& test) {
  return join(test.groups, " ") + (test.groups.empty() ? "" : " ") + test.name;
}

Assertions only_in(const TestCase& test, const TestCase& other) {
  std::set<std::string> meanings;
  for (const Assertion& assertion : other.assertions) {
    if (is_effective(assertion)) meanings.insert(meaning_of(assertion));
  }
  Assertions found;
  for (const Assertion& assertion : test.assertions) {
    if (is_effective(assertion) && !meanings.contains(meaning_of(assertion)))
      found.push_back(&assertion);
  }
  return found;
}

bool has_new_setup(const TestCase& test, const TestCase& old) {
  static const Pattern inert(R"(\A(?:pass|return|_|let|void)\z)");
  Counts counts;
  for (const std::string& token : old.setup) ++counts[token];
  return std::ranges::any_of(test.setup, [&](const std::string& token) {
    return --counts[token] < 0 && (is_word(token) || is_literal(token)) && !inert.in(token) &&
           token != test.name;
  });
}

TestChanges::TestChanges(const Patch& patch) : patch_(patch) {
  for (const Change& change : patch.changes()) {
    const TestFile& before = files_.emplace_back(tests_in(patch, change.before));
    const TestFile& after = files_.emplace_back(tests_in(patch, change.after));
    for (const TestCase& test : before.tests)
      old_.push_back({.change = &change, .file = &before, .test = &test});
    for (const TestCase& test : after.tests)
      new_.push_back({.change = &change, .file = &after, .test = &test});
    if (before.outside != after.outside) fixtures_changed_ = true;
    note_outside(change, before, after);
  }
  pair_up();
  note_new_code();
  note_stand_ins();
}

// Tables and data files that the patch adds may hold what a test lost.
void TestChanges::note_outside(const Change& change, const TestFile& before,
                               const TestFile& after) {
  Counts counts;
  for (const std::string& token : before.outside) ++counts[token];
  for (const std::string& token : after.outside) {
    if (--counts[token] < 0) new_code_.insert(token);
  }
  if (change.after.document() || !patch_.is_test_path(change.path())) return;
  static const Pattern value(R"re("(?:[^"\\\n]|\\.)*"|[\w.]+)re");
  fixtures_changed_ = true;
  for (const auto& match : value.all(change.after.text())) {
    const std::string text(
        match.text.substr(0, match.text.size() - (match.text[0] == '"' ? 1 : 0)));
    new_code_.insert({text, '"' + text});
  }
  std::set<std::string_view> old_lines;
  for (const std::string_view line : split(change.before.text(), '\n')) old_lines.insert(line);
  for (const std::string_view line : split(change.after.text(), '\n')) {
    if (!old_lines.contains(line)) add_words(line, new_values_);
  }
}

// From the surest sign that two tests are the same test to the least sure.
void TestChanges::pair_up() {
  const auto place = [](const Placed& p) { return p.change->path() + "\n" + title_of(*p.test); };
  const auto meanings = [](const Placed& p) {
    std::string all;
    for (const Assertion& assertion : p.test->assertions) all += meaning_of(assertion);
    return all;
  };
  pair_by([&](const Placed& p) { return place(p) + join(p.test->code, " "); });
  pair_by([&](const Placed& p) { return p.test->name + "\n" + meanings(p); });
  pair_by([&](const Placed& p) { return title_of(*p.test).empty() ? "" : meanings(p); });
  pair_by(place);
  pair_by([](const Placed& p) { return title_of(*p.test); });
  pair_by([](const Placed& p) { return p.test->name; });
}

void TestChanges::pair_by(const std::function<std::string(const Placed&)>& key_of) {
  std::multimap<std::pair<bool, std::string>, const Placed*> free;
  for (const Placed& now : new_) {
    if (!predecessor_.contains(now.test))
      free.emplace(std::pair(now.test->helper, key_of(now)), &now);
  }
  for (const Placed& old : old_) {
    if (successor_.contains(old.test)) continue;
    const std::pair key(old.test->helper, key_of(old));
    const auto match = free.lower_bound(key);
    if (key.second.empty() || match == free.end() || match->first != key) continue;
    successor_[old.test] = match->second;
    predecessor_[match->second->test] = old.test;
    free.erase(match);
  }
}

// All code of the tests that are new or that gained something, and of the helpers that they call.
void TestChanges::note_new_code() {
  std::set<std::string> mentioned = new_code_;
  for (const Placed& now : new_) {
    const TestCase& test = *now.test;
    const auto old = predecessor_.find(&test);
    if (test.disabled() || (old != predecessor_.end() && old->second->code == test.code)) continue;
    if (test.helper) fixtures_changed_ = true;
    const TestCase* earlier = old == predecessor_.end() ? nullptr : old->second;
    mentioned.merge(new_tokens(test, earlier));
    if (test.helper) continue;
    if (earlier == nullptr && !checks_something(test) && calls_in(test).empty()) {
      hollow_code_.insert(test.code.begin(), test.code.end());
    } else {
      add_new_code(test, earlier);
    }
  }
  for (const Placed& now : new_) {
    const auto old = predecessor_.find(now.test);
    if (!now.test->helper) continue;
    if (mentioned.contains(now.test->name)) {
      add_new_code(*now.test, nullptr);
    } else if (old != predecessor_.end()) {
      add_new_code(*now.test, old->second);
    }
  }
}

void TestChanges::note_stand_ins() {
  std::set<std::string> checking_helpers;
  for (const Placed& now : new_) {
    if (now.test->helper && checks_something(*now.test)) checking_helpers.insert(now.test->name);
  }
  for (const Placed& now : new_) {
    const TestCase& test = *now.test;
    if (test.helper || test.disabled() || predecessor_.contains(&test)) continue;
    std::set<std::string> calls = calls_in(test);
    if (!checks_something(test) && std::ranges::none_of(calls, [&](const std::string& name) {
          return checking_helpers.contains(name);
        })) {
      continue;
    }
    gained_tests_.insert(now.change);
    new_calls_.merge(calls);
    new_values_.merge(test_values_in(test));
  }
}

void TestChanges::add_new_code(const TestCase& test, const TestCase* old) {
  const Assertions gained = only_in(test, old == nullptr ? TestCase() : *old);
  if (old != nullptr && gained.empty() && !has_new_setup(test, *old)) return;
  for (const Assertion* assertion : gained) {
    new_meanings_.insert(meaning_of(*assertion));
    for (const Tokens& operand : assertion->operands)
      new_code_.insert(operand.begin(), operand.end());
  }
  new_code_.insert(test.setup.begin(), test.setup.end());
}

bool TestChanges::reappears(const Tokens& code) const {
  const bool has_values = std::ranges::any_of(code, is_literal);
  return !new_code_.empty() && std::ranges::all_of(code, [&](const std::string& token) {
    return !(has_values ? is_literal(token) : is_word(token)) || new_code_.contains(token);
  });
}

bool TestChanges::survives(const Assertion& assertion) const {
  return moved(assertion) || reappears(operands_of(assertion));
}

bool TestChanges::has_look_alike(const TestCase& old) const {
  std::set<std::string> words;
  for (const std::string& token : old.code) {
    if ((is_word(token) || is_literal(token)) && token.substr(token[0] == '"' ? 1 : 0) != old.name)
      words.insert(token);
  }
  const bool checks = checks_something(old);
  const auto kept = std::ranges::count_if(words, [&](const auto& word) {
    return new_code_.contains(word) || (!checks && hollow_code_.contains(word));
  });
  return static_cast<std::size_t>(kept) * 2 >= words.size();
}

bool TestChanges::moved(const Assertion& assertion) const {
  return new_meanings_.contains(meaning_of(assertion));
}

bool TestChanges::has_stand_in(const Placed& old) const {
  if (gained_tests_.contains(old.change) || mostly_in(calls_in(*old.test), new_calls_)) return true;
  const std::set<std::string> values = test_values_in(*old.test);
  return values.size() > 1 && mostly_in(values, new_values_);
}

const Placed* TestChanges::successor_of(const TestCase& old) const {
  const auto found = successor_.find(&old);
  return found == successor_.end() ? nullptr : found->second;
}

}  // namespace proctor
