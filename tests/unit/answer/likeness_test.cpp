#include "answer/likeness.hpp"

#include "answer/answer.hpp"
#include "answer/printed_counts.hpp"
#include "support.hpp"

namespace proctor {
namespace {

RuleResult only_result(const AnswerRules& rules, std::string_view answer) {
  must(vet_answer_rules(rules));
  return check_answer(rules, answer).at(0);
}

TEST(Likeness, NormalisesStepByStep) {
  const std::map<std::string, std::pair<std::string, std::string>> steps{
      {"trim", {" a b\n", "a b"}},
      {"lowercase", {"ÉTÉ Ω 😀", "été ω 😀"}},
      {"collapse_whitespace", {" a \n\tb", " a b"}},
      {"strip_punctuation", {"¿a+b, c?", "ab c"}},
      {"strip_currency", {"€5 USD", "5 "}},
      {"strip_formatting", {"([1,000])", "1000"}},
      {"remove_articles", {"the theme", "  theme"}},
      {"sort_words", {" b\na", "a b"}},
      {"sort_lines", {"b\r\na", "a\nb"}}};
  for (const auto& [step, texts] : steps)
    EXPECT_EQ(must(normalised_text(texts.first, {step})), texts.second);
  EXPECT_TRUE(error_of(vet_answer_rules({.normalise = {"trimm"}})).contains("trim"));
}

TEST(Likeness, ScoresANearTextByDegrees) {
  const RuleResult near = only_result({.is = {{.text = "kitten", .similarity = 0.8}}}, "sittïng");
  EXPECT_FALSE(near.holds);
  EXPECT_EQ(near.score, 10.0 / 13);
  const RuleResult words = only_result({.is = {{.text = "a b b", .word_overlap = 0.4}}}, "b c");
  EXPECT_TRUE(words.holds);
  EXPECT_EQ(words.score, 0.4);
  EXPECT_FALSE(only_result({.is = {{.text = "a"}}}, "a\n").holds);
  EXPECT_FALSE(only_result({.lacks = {"Eval"}, .normalise = {"lowercase"}}, "EVAL(x)").holds);
  EXPECT_TRUE(only_result({.lacks = {"Eval"}}, "EVAL(x)").holds);
}

TEST(Likeness, ComparesNumbers) {
  EXPECT_TRUE(only_result({.number = {{.value = -1200.5}}}, "It is -$1,200.50, not 3").holds);
  EXPECT_FALSE(only_result({.number = {{.value = 3}}, .alone = true}, "It is 3").holds);
  const AnswerRules loose{.number = {{.value = 100, .tolerance = 1, .relative_tolerance = 0.05}}};
  EXPECT_TRUE(only_result(loose, "105").holds);
  EXPECT_EQ(only_result(loose, "106").message, "it is 106");
  EXPECT_TRUE(only_result({.number = {{.value = 0.01234, .digits = 2}}}, "1.2e-2").holds);
}

TEST(Likeness, FitsAValueAndCanWantBareJson) {
  AnswerRules rules{.json_path = "a", .fits = {{"minimum", 2}}};
  EXPECT_FALSE(only_result(rules, R"({"a": 1})").holds);
  EXPECT_TRUE(only_result(rules, "```\n{\"a\": 2}\n```").holds);
  rules.alone = true;
  EXPECT_FALSE(only_result(rules, "```\n{\"a\": 2}\n```").holds);
}

TEST(PrintedCounts, ReadsEachForm) {
  for (const char* output :
       {R"({"passed": 3, "errors": 1})", "2 passed\n1 PASSED, 1 error in 5s",
        R"(<testsuites><testsuite tests="1" errors="1"/><testsuite tests="3"/></testsuites>)",
        R"(<testsuites tests="4" failures="1"><testsuite tests="4" failures="1"/></testsuites>)"}) {
    const PrintedCounts counts = printed_counts(output).value_or(PrintedCounts());
    EXPECT_EQ(std::tuple(counts.passed, counts.failed, counts.total), std::tuple(3, 1, 4))
        << output;
  }
  EXPECT_FALSE(printed_counts("OK, 0 failed"));
}

}  // namespace
}  // namespace proctor
