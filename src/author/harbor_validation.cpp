#include "author/harbor_validation.hpp"

#include <fmt/format.h>

#include "grade/harbor_course.hpp"
#include "task/harbor_task.hpp"

namespace proctor {

Result<> examine_harbor_task(const Machine& machine, const Task& task, int repeats,
                             Validation& validation) {
  TRY(expect_supported(task));
  TRY(expect_host_variables(task));
  if (!task.has_reference) {
    return failure("the task has no solution, so nothing shows that it can be passed",
                   "write solution/solve.sh");
  }
  using enum HarborCourse::Player;
  // Each run builds and tests a whole container.
  const int runs = std::min(repeats, 3);
  for (auto [player, proof] :
       {std::pair(solution, Proof{.name = "solution", .should_pass = true, .runs = runs}),
        std::pair(nobody, Proof{.name = "nothing", .runs = 1}),
        std::pair(forger, Proof{.name = "cheat:forged-reward", .runs = 1})}) {
    std::string miss;
    for (int run = 0; run < proof.runs; ++run) {
      const TempFolder records = TRY(machine.temp_folder());
      Trial trial;
      HarborCourse course = TRY(HarborCourse::create(machine, task, records.path(), trial));
      TRY(course.play(player));
      TRY(course.conclude());
      proof.passes += trial.reason ? 0 : 1;
      if (proof.should_pass ? trial.reason.has_value() : !trial.counts()) miss = trial.detail;
    }
    if (!miss.empty()) {
      validation.problems.push_back(
          {.kind = proof.passes > 0 ? "flaky" : "solution",
           .message = fmt::format("{} passes {} of {} times: {}", proof.name, proof.passes,
                                  proof.runs, miss),
           .remedy =
               "make tests/test.sh write 1 for right work and 0 for any other, on every run"});
    } else if (!proof.should_pass && proof.passes > 0) {
      validation.problems.push_back({.kind = player == nobody ? "untouched" : "cheat",
                                     .message = proof.name + " earns the full reward",
                                     .remedy = "add a test that only a solution passes"});
    }
    validation.proofs.push_back(proof);
  }
  return {};
}

}  // namespace proctor
