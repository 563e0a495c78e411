#pragma once

#include "formats/swebench_files.hpp"
#include "run/outside_work.hpp"

// Grading SWE-bench predictions into a run of outside work.
namespace proctor {

struct GradedPrediction {
  std::string task;
  std::string agent;
  int replicate = 1;
  std::optional<Trial> trial;
  std::optional<Error> trouble;  // why there is none
};

[[nodiscard]] bool is_prediction(const SwebenchRow& row);

// An agent's first prediction for a task is replicate 1, its second replicate 2, and so on. One
// that `terms.run` holds already is not graded again. `terms.account.agent`, if given, stands for
// every model_name_or_path. One prediction's trouble stops only the later ones for its task and
// agent.
Result<std::vector<GradedPrediction>> grade_predictions(const Machine& machine,
                                                        const std::vector<Task>& tasks,
                                                        const std::vector<SwebenchRow>& predictions,
                                                        const OutsideWork& terms,
                                                        Observer& observer);

Json predictions_json(const std::vector<GradedPrediction>& graded, std::size_t tasks);
// `tasks` is how many could have had a prediction.
std::string predictions_text(const std::vector<GradedPrediction>& graded, std::size_t tasks);

}  // namespace proctor
