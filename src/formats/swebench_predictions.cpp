#include "formats/swebench_predictions.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/unicode.hpp"
#include "formats/remarks.hpp"
#include "record/run_directory.hpp"
#include "report/columns.hpp"
#include "terms/run_marker.hpp"

namespace proctor {
namespace {

// By task, agent and replicate.
using HeldTrials = std::map<std::tuple<std::string, std::string, int>, Trial>;

Result<HeldTrials> trials_held_by(const fs::path& path) {
  HeldTrials held;
  if (!is_run_directory(path)) {
    TRY(RunDirectory::expect_free(path));
    return held;
  }
  const RunDirectory run = TRY(RunDirectory::open(path));
  if (run.plan().kind != "outside") {
    return bad_input({.file = path},
                     "proctor ran the trials of this run, so predictions cannot join them",
                     "give -o a new folder; `proctor report` takes both runs");
  }
  for (const TrialSlot& slot : trial_order(run.plan())) {
    const std::vector<Trial> attempts = TRY(run.attempts(slot));
    if (attempts.empty() || !attempts.back().counts()) continue;
    const Trial& trial = attempts.back();
    held[{trial.task, trial.agent, trial.replicate}] = trial;
  }
  return held;
}

std::string predicted_patch(const SwebenchRow& row) {
  const std::string patch = text_member(row.fields, "model_patch");
  if (trim(patch).empty()) return {};
  return patch.ends_with('\n') ? patch : patch + "\n";
}

Result<std::vector<GradedPrediction>> number_predictions(const std::vector<SwebenchRow>& rows,
                                                         const WorkAccount& account) {
  std::vector<GradedPrediction> numbered;
  std::map<std::pair<std::string, std::string>, int> counts;
  for (const SwebenchRow& row : rows) {
    const Json& patch = member(row.fields, "model_patch");
    if (!is_prediction(row) || !(patch.is_string() || patch.is_null())) {
      return bad_input(row.place, fmt::format("the entry for {} has no \"model_patch\"", row.id),
                       "give each prediction its patch as text, or null");
    }
    WorkAccount own = account;
    if (own.agent.empty()) own.agent = text_member(row.fields, "model_name_or_path");
    if (own.agent.empty()) {
      return bad_input(row.place,
                       fmt::format("the entry for {} has no \"model_name_or_path\"", row.id),
                       "name the agent with --as");
    }
    Trial unused;
    TRY(note_account(own, Duration::max(), unused));
    numbered.push_back(
        {.task = row.id, .agent = own.agent, .replicate = ++counts[{row.id, own.agent}]});
  }
  return numbered;
}

class PredictionGrader {
 public:
  PredictionGrader(const Machine& machine, const OutsideWork& terms, HeldTrials held,
                   Observer& observer)
      : machine_(machine), terms_(terms), held_(std::move(held)), observer_(observer) {}

  [[nodiscard]] Result<Trial> grade(const Task& task, const GradedPrediction& prediction,
                                    const std::string& patch) const {
    const auto earlier = held_.find({prediction.task, prediction.agent, prediction.replicate});
    if (earlier == held_.end()) {
      OutsideWork work = terms_;
      work.account.agent = prediction.agent;
      work.patch_text = patch;
      return grade_outside_work(machine_, task, work, observer_);
    }
    const Trial& trial = earlier->second;
    if (trial.patch && trial.patch->sha256 == sha256(patch)) return trial;
    return bad_input(
        {}, fmt::format("the run has another patch as replicate {}", prediction.replicate),
        "to add a replicate, name the run's earlier files first; or give another -o or --as");
  }

  // Those of one task, in turn, so that each replicate gets its number.
  void grade_all(const Task* task,
                 const std::vector<std::pair<GradedPrediction*, std::string>>& predictions) const {
    std::map<std::string, Error> stopped;
    for (const auto& [prediction, patch] : predictions) {
      Result<Trial> trial = bad_input({}, "there is no task with this id", "");
      if (machine_.cancellation().cancelled()) {
        trial = interrupted();
      } else if (stopped.contains(prediction->agent)) {
        trial = Failure(stopped.at(prediction->agent));
      } else if (task != nullptr) {
        trial = grade(*task, *prediction, patch);
      }
      if (!trial) {
        prediction->trouble = stopped[prediction->agent] = trial.error();
        continue;
      }
      observer_.attempt_ended(fmt::format("{} {} #{}", trial->task, trial->agent, trial->replicate),
                              *trial, true);
      prediction->trial = std::move(*trial);
    }
  }

 private:
  const Machine& machine_;
  const OutsideWork& terms_;
  HeldTrials held_;
  Observer& observer_;
};

struct PredictionCounts {
  std::size_t submitted = 0;
  std::size_t graded = 0;
  std::size_t resolved = 0;
  std::size_t empty = 0;
};

std::map<std::pair<std::string, int>, PredictionCounts> count_predictions(
    const std::vector<GradedPrediction>& graded) {
  std::map<std::pair<std::string, int>, PredictionCounts> all;
  for (const GradedPrediction& prediction : graded) {
    PredictionCounts& counts = all[{prediction.agent, prediction.replicate}];
    ++counts.submitted;
    if (!prediction.trial) continue;
    ++counts.graded;
    if (prediction.trial->outcome() == Outcome::pass) ++counts.resolved;
    if (prediction.trial->reason == Reason::no_patch) ++counts.empty;
  }
  return all;
}

}  // namespace

bool is_prediction(const SwebenchRow& row) { return row.fields.contains("model_patch"); }

Result<std::vector<GradedPrediction>> grade_predictions(const Machine& machine,
                                                        const std::vector<Task>& tasks,
                                                        const std::vector<SwebenchRow>& predictions,
                                                        const OutsideWork& terms,
                                                        Observer& observer) {
  std::vector<GradedPrediction> graded = TRY(number_predictions(predictions, terms.account));
  HeldTrials held = TRY(trials_held_by(terms.run));
  const PredictionGrader grader(machine, terms, std::move(held), observer);
  std::map<std::string, std::vector<std::pair<GradedPrediction*, std::string>>> by_task;
  for (std::size_t i = 0; i < graded.size(); ++i) {
    by_task[graded[i].task].emplace_back(&graded[i], predicted_patch(predictions[i]));
  }
  observer.trials_planned(graded.size());
  machine.slots().for_each(by_task.size(), [&](std::size_t index) {
    const auto& [id, own] = *std::next(by_task.cbegin(), static_cast<std::ptrdiff_t>(index));
    const auto task = std::ranges::find(tasks, id, &Task::id);
    grader.grade_all(task == tasks.end() ? nullptr : &*task, own);
  });
  if (machine.cancellation().cancelled()) return interrupted();
  return graded;
}

Json predictions_json(const std::vector<GradedPrediction>& graded, std::size_t tasks) {
  Json totals = Json::array();
  for (const auto& [key, counts] : count_predictions(graded)) {
    totals.push_back({{"agent", key.first},
                      {"replicate", key.second},
                      {"submitted", counts.submitted},
                      {"graded", counts.graded},
                      {"resolved", counts.resolved},
                      {"empty", counts.empty}});
  }
  Json each = Json::array();
  for (const GradedPrediction& prediction : graded) {
    const Json trial = prediction.trial ? Json(*prediction.trial) : Json();
    each.push_back(
        {{"task", prediction.task},
         {"agent", prediction.agent},
         {"replicate", prediction.replicate},
         {"outcome", member(trial, "outcome")},
         {"reason", member(trial, "reason")},
         {"not_graded", prediction.trouble ? Json(prediction.trouble->describe()) : Json()}});
  }
  return {{"tasks", tasks}, {"totals", std::move(totals)}, {"predictions", std::move(each)}};
}

std::string predictions_text(const std::vector<GradedPrediction>& graded, std::size_t tasks) {
  std::vector<Strings> rows{{"Agent", "Replicate", "Resolved", "Submitted", "Graded", "Empty"}};
  for (const auto& [key, counts] : count_predictions(graded)) {
    rows.push_back({key.first, std::to_string(key.second),
                    fmt::format("{} of {}", counts.resolved, tasks),
                    std::to_string(counts.submitted), std::to_string(counts.graded),
                    std::to_string(counts.empty)});
  }
  Refusals troubles;
  for (const GradedPrediction& prediction : graded) {
    if (!prediction.trouble) continue;
    troubles.emplace_back(
        fmt::format("{} {} #{}", prediction.task, prediction.agent, prediction.replicate),
        prediction.trouble->describe());
  }
  return printable(columns(rows) + refusals_section("Not graded", troubles));
}

}  // namespace proctor
