#include "grade/verifier_check.hpp"

#include <fmt/format.h>

#include "grade/check_sandbox.hpp"
#include "grade/harbor_box.hpp"
#include "grade/reward.hpp"

namespace proctor {

Result<Checked> check_verifier(const Subject& subject, const Check& check) {
  const auto& how = std::get<VerifierCheck>(check.how);
  const TempFolder scratch = TRY(subject.machine.temp_folder());
  const fs::path tests = scratch.path() / "tests";
  const fs::path logs = scratch.path() / "logs";
  TRY(stage_scripts(subject.ready.task.hidden_folder() / how.tests, tests, "test.sh"));
  for (const char* folder : {"agent", "artifacts", "verifier"}) TRY(make_folders(logs / folder));
  TRY(subject.machine.sandbox().adopt(scratch.path()));

  CheckCommand command{.script = R"(exec env "$@" /tests/test.sh)",
                       .files = {.only_hidden = Strings()},
                       .mounts = {{.source = tests, .target = "/tests", .writable = true}}};
  for (const Entry& entry : TRY(list_folder(logs))) {
    command.mounts.push_back(
        {.source = logs / entry.path, .target = "/logs/" + entry.path, .writable = true});
  }
  for (const auto& [name, value] : how.variables)
    command.args.push_back(fmt::format("{}={}", name, value));
  const Execution execution = TRY(execute(subject, check, command));
  Checked checked{.broke = execution.was_stopped(), .evidence = execution.evidence};
  if (checked.broke) {
    checked.evidence.summary = describe_ending(execution, check);
    return checked;
  }
  const Result<Rewards> rewards = read_rewards(logs / "verifier");
  if (!rewards) {
    return failure(fmt::format("the check \"{}\" gave no reward: {}. Its log ends:\n{}", check.name,
                               rewards.error().cause, last_lines(execution.evidence.output, 10)),
                   "make test.sh write a reward whatever the tests show");
  }
  checked.passed = is_full(*rewards);
  checked.score = score_of(*rewards);
  checked.evidence.summary = describe_rewards(*rewards);
  checked.evidence.verifier = {.rewards = *rewards, .mode = "fresh"};
  return checked;
}

}  // namespace proctor
