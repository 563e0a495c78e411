#include "grade/answer_check.hpp"

#include "answer/answer.hpp"
#include "grade/views.hpp"

namespace proctor {

Result<Checked> check_final_answer(const Subject& subject, const Check& check) {
  const auto& rules = std::get<AnswerRules>(check.how);
  const std::optional<std::string> answer =
      rules.file.empty()
          ? subject.submission.answer
          : view_of(subject.ready.workspace.baseline, subject.changes).read(rules.file);
  if (!answer) {
    return Checked{.evidence = {.summary = rules.file.empty() ? "no answer was given"
                                                              : "there is no file " + rules.file}};
  }
  std::vector<RuleOutcome> outcomes;
  double scores = 0;
  for (const RuleResult& result : check_answer(rules, *answer)) {
    outcomes.push_back({.name = result.name, .holds = result.holds, .message = result.message});
    scores += result.score.value_or(result.holds ? 1 : 0);
  }
  Checked checked = checked_by_rules(outcomes, "rule");
  checked.score = scores / static_cast<double>(outcomes.size());
  checked.evidence.output = abridge(*answer, 2000);
  return checked;
}

}  // namespace proctor
