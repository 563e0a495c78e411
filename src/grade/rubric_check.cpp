#include "grade/rubric_check.hpp"

#include <fcntl.h>

#include <algorithm>

#include <fmt/format.h>

#include "grade/judge_brief.hpp"
#include "grade/judge_reply.hpp"
#include "grade/judges.hpp"
#include "grade/rubric_tally.hpp"
#include "model/conversation.hpp"

namespace proctor {
namespace {

constexpr int most_askings = 3;

using Sample = std::vector<JudgeVote>;

Result<Sample> take_sample(Gateway& gateway, const JudgeBrief& brief, const RubricCheck& rubric,
                           Duration timeout, const Cancellation& cancellation) {
  Conversation conversation(gateway, brief.instructions);
  conversation.say(brief.material);
  const Deadline deadline = Clock::now() + timeout - gateway.time_waited();
  for (int asked = 1;; ++asked) {
    const Reply reply = TRY(conversation.next(cancellation, deadline));
    Result<Sample> sample = read_judge_reply(reply.turn.text, rubric, brief.material);
    if (sample) return sample;
    if (asked == most_askings) {
      return failure(
          fmt::format("its reply could not be read in {} tries: {}", asked, sample.error().cause));
    }
    conversation.say(
        fmt::format("That reply cannot be read: {}. Give the whole JSON object again, "
                    "and nothing else.",
                    sample.error().cause));
  }
}

void add_spending(const Metering& metering, std::optional<JudgeSpending>& total) {
  if (!total) {
    total = {.usage = metering.usage, .cost = metering.cost};
    return;
  }
  if (total->usage && metering.usage) {
    *total->usage += *metering.usage;
  } else {
    total->usage.reset();
  }
  if (total->cost.usd && metering.cost.usd) {
    *total->cost.usd += *metering.cost.usd;
    if (metering.cost.basis != "metered") total->cost.basis = metering.cost.basis;
  } else {
    total->cost = {};
  }
}

Exhibits exhibits_of(const ReadyTask& ready, const Submission& submission, const fs::path& records,
                     const Trial& trial) {
  Exhibits exhibits{
      .task = ready.task.prompt,
      .reference_patch = ready.reference.patch,
      .reference_answer = ready.reference.answer.value_or(""),
      .patch = submission.patch,
      .answer = submission.answer.value_or(""),
      .identities = {trial.agent, trial.model.value_or(""), trial.served_model.value_or("")}};
  if (!records.empty())
    exhibits.trajectory = read_json_file(records / trajectory_file).value_or(Json());
  return exhibits;
}

// The judging of one trial.
class Hearing {
 public:
  Hearing(const Machine& machine, const ReadyTask& ready, const Submission& submission,
          const fs::path& records, Trial& trial)
      : machine_(machine),
        ready_(ready),
        records_(records),
        trial_(trial),
        exhibits_(exhibits_of(ready, submission, records, trial)) {}

  Result<CheckResult> decide(const Check& check, const RubricCheck& rubric) {
    CheckResult result{.name = check.name, .kind = check.kind, .required = check.required};
    if (trial_.reason == Reason::no_patch || has_nothing_to_judge(rubric, exhibits_)) {
      result.evidence.summary = "there is nothing to judge";
      return result;
    }
    const auto started = Clock::now();
    const JudgeBrief brief = brief_judge(rubric, exhibits_);
    const bool has_judges = ready_.panel && !ready_.panel->members.empty();
    Result<Judgement> judgement =
        has_judges ? ask_panel(brief, rubric, check.timeout) : failure("there is no judge");
    result.seconds = seconds_since(started);
    if (!judgement) {
      if (judgement.error().kind == Error::Kind::interrupted) return Failure(judgement.error());
      result.decided = false;
      result.evidence.summary = "not judged: " + judgement.error().cause;
      if (has_judges || check.required)
        mishap_ = fmt::format("{}: {}", check.name, judgement.error().cause);
      return result;
    }
    judgement->input_cut = !brief.cut.empty();
    for (const std::string& part : brief.cut) {
      result.evidence.notes.push_back(
          fmt::format("the judge's input was cut: the {} is too long", part));
    }
    if (rubric.sees_trajectory && exhibits_.trajectory.is_null()) {
      result.evidence.notes.emplace_back("there was no trajectory to show the judge");
    }
    show_judgement(rubric, std::move(*judgement), result);
    return result;
  }

  // Why a rubric that should have been judged was not.
  [[nodiscard]] const std::optional<std::string>& mishap() const { return mishap_; }

 private:
  Result<Judgement> ask_panel(const JudgeBrief& brief, const RubricCheck& rubric,
                              Duration timeout) {
    const Panel& panel = *ready_.panel;
    std::vector<Sample> samples;
    for (const Panel::Member& judge : panel.members) {
      GatewayOptions options{
          .budget = {.prices = panel.prices ? &*panel.prices : nullptr, .purse = panel.purse.get()},
          .vouchers = records_,
          .caller = "judge"};
      if (!records_.empty())
        options.log = TRY(open_file(records_ / call_log_file, O_WRONLY | O_CREAT | O_APPEND));
      Gateway gateway(judge.provider, std::move(options));
      for (int taken = 0; taken < rubric.samples; ++taken) {
        Result<Sample> sample =
            take_sample(gateway, brief, rubric, timeout, machine_.cancellation());
        if (!sample) {
          add_spending(gateway.totals(), trial_.judging);
          return Failure(sample.error().while_doing("the judge " + judge.name));
        }
        for (JudgeVote& vote : *sample) vote.judge = judge.name;
        samples.push_back(std::move(*sample));
      }
      add_spending(gateway.totals(), trial_.judging);
    }
    return tally_rubric(rubric, samples);
  }

  const Machine& machine_;
  const ReadyTask& ready_;
  const fs::path& records_;
  Trial& trial_;
  Exhibits exhibits_;
  std::optional<std::string> mishap_;
};

}  // namespace

void show_judgement(const RubricCheck& rubric, Judgement judgement, CheckResult& result) {
  Evidence& evidence = result.evidence;
  std::int64_t expected = 0;
  double total = 0;
  for (const JudgedItem& item : judgement.items) {
    total += item.score;
    if (item.kind != "must-have") continue;
    ++expected;
    const auto against = std::ranges::find(item.votes, 0.0, &JudgeVote::score);
    if (item.met == true) continue;
    evidence.failures.push_back({.name = item.name,
                                 .status = "failed",
                                 .output = against == item.votes.end() ? "" : against->reason});
  }
  result.passed = evidence.failures.empty();
  result.score = total / static_cast<double>(rubric.items.size());
  evidence.expected = expected;
  evidence.passed = expected - std::ssize(evidence.failures);
  evidence.summary =
      fmt::format("model-judged: {} of {} met, and a score of {:.2f}", *evidence.passed,
                  counted(static_cast<std::size_t>(expected), "must-have item"), result.score);
  if (judgement.agreement) {
    evidence.notes.push_back(fmt::format("the {} judges agree on {:.0f}% of items",
                                         judgement.judges.size(), *judgement.agreement * 100));
  }
  evidence.judgement = std::move(judgement);
}

Result<> judge_rubrics(const Machine& machine, const ReadyTask& ready, const Submission& submission,
                       const fs::path& records, Trial& trial) {
  std::optional<Hearing> hearing;
  for (const Check& check : ready.task.checks) {
    const RubricCheck* rubric = check.rubric();
    if (rubric == nullptr || std::ranges::count(trial.checks, check.name, &CheckResult::name) > 0)
      continue;
    if (!hearing) hearing.emplace(machine, ready, submission, records, trial);
    const CheckResult& result =
        trial.checks.edit().emplace_back(TRY(hearing->decide(check, *rubric)));
    if (result.required && result.decided && !result.passed) {
      trial.hold_against(Reason::checks,
                         fmt::format("{}: {}", check.name, result.evidence.summary));
    }
  }
  if (hearing && hearing->mishap() && !trial.reason)
    trial.hold_against(Reason::judge, *hearing->mishap());
  return {};
}

}  // namespace proctor
