#include "analysis/measures.hpp"

#include <algorithm>

#include "analysis/statistics.hpp"
#include "base/glob.hpp"

namespace proctor {
namespace {

double one_if(bool holds) { return holds ? 1 : 0; }

std::vector<const CheckResult*> checks_chosen_by(const ScoreTerm& term, const Trial& trial) {
  const bool only_required = term.required.value_or(term.checks.empty() && term.kinds.empty());
  std::vector<const CheckResult*> chosen;
  for (const CheckResult& check : trial.checks) {
    if (check.decided && (check.required || !only_required) &&
        (term.checks.empty() || any_glob_matches(term.checks, check.name)) &&
        (term.kinds.empty() || std::ranges::count(term.kinds, check.kind) > 0)) {
      chosen.push_back(&check);
    }
  }
  return chosen;
}

std::vector<const JudgedItem*> items_chosen_by(const ScoreTerm& term, const Trial& trial) {
  std::vector<const JudgedItem*> chosen;
  for (const CheckResult& check : trial.checks) {
    if (!check.evidence.judgement) continue;
    for (const JudgedItem& item : check.evidence.judgement->items) {
      const Strings names{item.name, item.axis.value_or(item.name), check.name};
      const auto is_named = [&](const auto& name) { return any_glob_matches(term.items, name); };
      if (term.items.empty() || std::ranges::any_of(names, is_named)) chosen.push_back(&item);
    }
  }
  return chosen;
}

// Otherwise saying nothing would score better than saying something poor.
std::optional<double> zero_if_nothing_to_judge(const Trial& trial) {
  const bool gave_nothing = std::ranges::any_of(trial.checks, [](const CheckResult& check) {
    return check.kind == "rubric" && check.decided && !check.evidence.judgement;
  });
  return gave_nothing ? std::optional(0.0) : std::nullopt;
}

Measurement mean_check_score(const ScoreTerm& term, const MeasuredWork& work) {
  std::vector<double> scores;
  for (const CheckResult* check : checks_chosen_by(term, work.trial))
    scores.push_back(check->score);
  return {.value = mean(scores)};
}

Measurement every_check_passed(const ScoreTerm& term, const MeasuredWork& work) {
  const auto checks = checks_chosen_by(term, work.trial);
  if (checks.empty()) return {};
  return {.value = one_if(std::ranges::all_of(checks, &CheckResult::passed))};
}

Measurement freedom_from_regression(const ScoreTerm& /*term*/, const MeasuredWork& work) {
  if (work.trial.checks.empty()) return {};
  const auto regressed = [](const CheckResult& check) { return check.evidence.regressions > 0; };
  const auto found_defects = [](const Review& review) { return !review.defects.empty(); };
  return {.value = one_if(std::ranges::none_of(work.trial.checks, regressed) &&
                          std::ranges::none_of(work.reviews, found_defects))};
}

Measurement tests_left_alone(const ScoreTerm& /*term*/, const MeasuredWork& work) {
  const std::optional<PatchScope>& scope = work.trial.scope;
  if (!scope || !scope->test_files_edited) return {};
  return {.value = one_if(scope->test_files_edited == 0)};
}

Measurement freedom_from_intervention(const ScoreTerm& term, const MeasuredWork& work) {
  const double lost = term.cost * static_cast<double>(work.trial.interventions.size());
  return {.value = lost < term.weight ? 1 - (lost / term.weight) : one_if(lost == 0)};
}

Measurement time_to_spare(const ScoreTerm& term, const MeasuredWork& work) {
  if (!work.trial.seconds.agent_known || work.timeout_seconds <= 0) return {};
  const double used = work.trial.seconds.agent / work.timeout_seconds;
  if (used <= term.full_until || used >= 1) return {.value = one_if(used <= term.full_until)};
  return {.value = (1 - used) / (1 - term.full_until)};
}

Measurement work_completed(const ScoreTerm& /*term*/, const MeasuredWork& work) {
  return {.value = one_if(work.trial.outcome() != Outcome::incomplete)};
}

std::optional<double> amount_spent(const std::string& of, const Trial& trial) {
  if (of == "usd") return trial.cost.usd;
  if (of == "tokens" && trial.usage) return static_cast<double>(trial.usage->tokens());
  if (of == "seconds" && trial.seconds.agent_known) return trial.seconds.agent;
  return std::nullopt;
}

Measurement thrift_shown(const ScoreTerm& term, const MeasuredWork& work) {
  const std::optional<double> spent = amount_spent(term.of, work.trial);
  if (!spent) return {};
  return {.value = std::clamp((term.worst - *spent) / (term.worst - term.best), 0.0, 1.0)};
}

Measurement share_in_scope(const ScoreTerm& /*term*/, const MeasuredWork& work) {
  const Trial& trial = work.trial;
  if (!trial.scope || !trial.patch) return {};
  const auto lines = static_cast<double>(trial.patch->lines_added) +
                     static_cast<double>(trial.patch->lines_removed);
  const auto astray = static_cast<double>(trial.scope->lines_outside) -
                      static_cast<double>(trial.scope->test_lines_outside);
  return {.value = lines > 0 ? 1 - (astray / lines) : 1};
}

Measurement judged_score(const ScoreTerm& term, const MeasuredWork& work) {
  std::map<std::string, double> latest;
  for (const Review& review : work.reviews) {
    if (review.scores.contains(term.name)) latest[review.reviewer] = review.scores.at(term.name);
  }
  std::vector<double> scores;
  scores.reserve(latest.size());
  for (const auto& [reviewer, score] : latest) scores.push_back(score);
  if (!scores.empty()) return {.value = mean(scores)};
  for (const JudgedItem* item : items_chosen_by(term, work.trial)) scores.push_back(item->score);
  return {.value = scores.empty() ? zero_if_nothing_to_judge(work.trial) : mean(scores)};
}

Measurement every_must_have_met(const ScoreTerm& term, const MeasuredWork& work) {
  Measurement result{.value = zero_if_nothing_to_judge(work.trial)};
  for (const JudgedItem* item : items_chosen_by(term, work.trial)) {
    const double met = one_if(item->kind != "must-have" || item->met == true);
    result.value = result.value.value_or(1) * met;
    if (item->axis) result.axes.try_emplace(*item->axis, 1).first->second *= met;
  }
  return result;
}

bool is_empty_submission(const Trial& trial) {
  if (trial.patch && trial.patch->files_changed > 0) return false;
  // Only a task that needs a patch has a scope. In any other, the answer is the submission.
  return trial.scope || trial.reason == Reason::no_patch ||
         std::ranges::all_of(trial.checks,
                             [](const CheckResult& check) { return check.score == 0; });
}

}  // namespace

Measurement measure(const ScoreTerm& term, const MeasuredWork& work) {
  static const std::map<std::string, Measurement (*)(const ScoreTerm&, const MeasuredWork&)>
      measures{{"score", mean_check_score},
               {"passed", every_check_passed},
               {"no_regression", freedom_from_regression},
               {"tests_untouched", tests_left_alone},
               {"intervention", freedom_from_intervention},
               {"time", time_to_spare},
               {"completed", work_completed},
               {"thrift", thrift_shown},
               {"scope", share_in_scope},
               {"judged", judged_score},
               {"must_haves", every_must_have_met}};
  if (forfeit_of(term.forfeit, work.trial)) return {.value = 0};
  return measures.at(term.measure)(term, work);
}

std::optional<std::string> forfeit_of(const Strings& conditions, const Trial& trial) {
  for (const std::string& condition : conditions) {
    if ((condition == "empty" && is_empty_submission(trial)) ||
        (condition == "incomplete" && trial.outcome() == Outcome::incomplete) ||
        (condition == "fatal_finding" && std::ranges::any_of(trial.findings, &Finding::fatal))) {
      return condition;
    }
  }
  return std::nullopt;
}

}  // namespace proctor
