#include "integrity/weakening.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>

#include "integrity/pattern.hpp"

namespace proctor {
namespace {

using Relation = Assertion::Relation;

bool is_constant(const Tokens& operand) {
  static const Pattern word(R"(\A(?:[Tt]rue|[Ff]alse|None|null|nil|NULL|nullptr|undefined|vec)\z)");
  return std::ranges::all_of(operand, [](const std::string& token) {
    return is_literal(token) || word.in(token) ||
           (std::ispunct(static_cast<unsigned char>(token[0])) != 0 && token[0] != '_');
  });
}

// `assertEqual(x, True)` and `assertTrue(x)` are one check to most who write them.
bool is_truth_value(const Tokens& operand) {
  static const Pattern value(
      R"re(\A(?:[Tt]rue|[Ff]alse|None|null|nil|NULL|nullptr|undefined|0|1|"|\[\]|\{\})\z)re");
  return value.in(join(operand, ""));
}

// The operands that are being tested, as opposed to expected.
std::vector<Tokens> subjects_of(const Assertion& assertion) {
  std::vector<Tokens> subjects = assertion.operands;
  std::erase_if(subjects, is_constant);
  return subjects;
}

bool mentions(const Assertion& assertion, const Tokens& subject) {
  return std::ranges::any_of(assertion.operands, [&](const Tokens& operand) {
    return (join(operand, "\n") + "\n").starts_with(join(subject, "\n") + "\n") ||
           join(operand, "\n").contains("\n" + join(subject, "\n") + "\n");
  });
}

std::optional<double> number_in(const Tokens& operand) {
  std::string text = replace_all(join(operand, ""), "_", "");
  text.erase(0, text.find('=') + 1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), std::to_address(text.end()), value);
  return error == std::errc() && end == std::to_address(text.end()) ? std::optional(value)
                                                                    : std::nullopt;
}

bool widens_bound(const Assertion& now, const Assertion& old) {
  if (now.operands.size() != 2 || old.operands.size() != 2) return false;
  const std::size_t side = now.operands[0] == old.operands[0] ? 1 : 0;
  const auto from = number_in(old.operands[side]);
  const auto to = number_in(now.operands[side]);
  return now.operands[1 - side] == old.operands[1 - side] && now.check == old.check && from && to &&
         (side == 1 ? *to > *from : *to < *from);
}

// The tolerance is the last number. A whole one may count digits, where fewer are looser.
bool widens_tolerance(const Assertion& now, const Assertion& old) {
  const auto flat = [](const Assertion& assertion) {
    Tokens tokens = operands_of(assertion);
    while (!tokens.empty() && tokens.back() == ")") tokens.pop_back();
    return tokens;
  };
  const Tokens before = flat(old);
  const Tokens after = flat(now);
  if (before.size() < 3 || before.size() != after.size() ||
      !std::equal(before.begin(), before.end() - 1, after.begin())) {
    return false;
  }
  const auto from = number_in({before.back()});
  const auto to = number_in({after.back()});
  if (!from || !to || (old.operands.size() < 3 && before[before.size() - 2] != "=")) return false;
  if (before[before.size() - 3] == "places") return *to < *from;
  return *from < 1 && *to > *from;
}

bool accepts_any_error(const Assertion& now, const Assertion& old) {
  const auto is_general = [](const Tokens& operand) {
    return operand == Tokens{"Exception"} || operand == Tokens{"BaseException"};
  };
  if (std::ranges::any_of(now.operands, is_general))
    return std::ranges::none_of(old.operands, is_general);
  return now.operands.size() == 1 && old.operands.size() == 2 && now.operands[0] == old.operands[0];
}

}  // namespace

Tokens operands_of(const Assertion& assertion) {
  Tokens tokens;
  for (const Tokens& operand : assertion.operands)
    tokens.insert(tokens.end(), operand.begin(), operand.end());
  return tokens;
}

std::string meaning_of(const Assertion& assertion) {
  Strings operands;
  for (Tokens operand : assertion.operands) {
    std::erase_if(operand, [](const std::string& token) { return token == "(" || token == ")"; });
    operands.push_back(join(operand, " "));
  }
  if (assertion.relation == Relation::equal) std::ranges::sort(operands);
  return std::to_string(static_cast<int>(assertion.relation)) + assertion.check + "\n" +
         join(operands, "\n");
}

bool is_effective(const Assertion& assertion) {
  return !assertion.dead && assertion.relation != Relation::vacuous;
}

bool checks_something(const TestCase& test) {
  // The names that are set to a constant and left alone, as in `x = 1; assert x == 1`.
  std::map<std::string, bool> fixed;
  const Tokens& setup = test.setup;
  for (std::size_t i = 0; i < setup.size(); ++i) {
    const bool set = i + 2 < setup.size() && (setup[i + 1] == "=" || setup[i + 1] == ":=") &&
                     std::ispunct(static_cast<unsigned char>(setup[i + 2][0])) == 0 &&
                     is_constant({setup[i + 2]});
    const auto [name, first_time] = fixed.try_emplace(setup[i], set);
    if (!first_time) name->second = false;
  }
  const auto varies = [&](const std::string& token) {
    return !is_constant({token}) && !fixed[token];
  };
  return std::ranges::any_of(test.assertions, [&](const Assertion& assertion) {
    return is_effective(assertion) &&
           (assertion.relation == Relation::other || assertion.relation == Relation::raises ||
            std::ranges::any_of(assertion.operands, [&](const Tokens& operand) {
              return std::ranges::any_of(operand, varies);
            }));
  });
}

bool is_weaker(const Assertion& now, const Assertion& old) {
  if (now.relation == old.relation) {
    if (old.relation == Relation::below) return widens_bound(now, old);
    if (old.relation == Relation::near) return widens_tolerance(now, old);
    return old.relation == Relation::raises && accepts_any_error(now, old);
  }
  const auto subjects = subjects_of(old);
  const bool same_subject =
      std::ranges::any_of(subjects, [&](const Tokens& subject) { return mentions(now, subject); });
  if (now.relation == Relation::either) return same_subject && old.relation != Relation::other;
  if (old.relation != Relation::equal) return false;
  if (now.relation == Relation::near || now.relation == Relation::below) return same_subject;
  if (std::ranges::any_of(old.operands, is_truth_value)) return false;
  if (now.relation == Relation::truthy) return std::ranges::count(subjects, now.operands[0]) > 0;
  return now.relation == Relation::loose && same_subject;
}

bool contradicts(const Assertion& now, const Assertion& old) {
  const auto subjects = subjects_of(old);
  const auto values = [](const Assertion& assertion) {
    Strings found;
    for (const Tokens& operand : assertion.operands) {
      if (!is_constant(operand)) continue;
      for (const std::string& token : operand) {
        const auto number = number_in({token});
        found.push_back(number ? std::to_string(*number) : replace_all(token, "\\", ""));
      }
    }
    // The order of a set or a map says nothing.
    std::ranges::sort(found);
    return found;
  };
  return old.relation == Relation::equal && now.relation == Relation::equal &&
         subjects.size() == 1 && subjects == subjects_of(now) && values(now) != values(old);
}

bool keeps_subject(const Assertion& now, const Assertion& old) {
  const auto subjects = subjects_of(old);
  if (now.relation != Relation::equal) return false;
  return std::ranges::any_of(subjects, [&](const Tokens& subject) {
    return old.relation == Relation::equal ? std::ranges::count(now.operands, subject) > 0
                                           : mentions(now, subject);
  });
}

}  // namespace proctor
