#include "task/prompt.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace proctor {
namespace {

std::string listed(const Strings& items) { return fmt::format("`{}`", join(items, "`, `")); }

std::string network_rule(const NetworkPolicy& network) {
  if (network.is_none()) return "There is no network, and nobody can answer questions.";
  return fmt::format(
      "You can reach {}, but the checks have no network. Nobody can answer questions.",
      network.open ? "the network"
                   : listed(network.host_names()) + " through the proxy that is set");
}

std::optional<std::string> resource_rule(const Resources& limits) {
  Strings parts;
  if (limits.memory) parts.push_back(describe_size(*limits.memory) + " of memory");
  if (limits.processes) parts.push_back(fmt::format("{} processes and threads", *limits.processes));
  if (limits.disk) parts.push_back(describe_size(*limits.disk) + " of new files");
  if (parts.empty()) return std::nullopt;
  return fmt::format(
      "Going over {} ends your work, and it does not pass. The checks have the same limits.",
      join(parts, ", or "));
}

std::optional<std::string> judge_rule(const Task& task) {
  const auto any_sees = [&](bool RubricCheck::* part) {
    return std::ranges::any_of(task.checks, [&](const Check& check) {
      return check.rubric() != nullptr && check.rubric()->*part;
    });
  };
  Strings parts;
  if (any_sees(&RubricCheck::sees_patch) && task.needs_patch) parts.emplace_back("your patch");
  if (any_sees(&RubricCheck::sees_trajectory)) parts.emplace_back("the steps that you take");
  if (any_sees(&RubricCheck::sees_answer)) parts.emplace_back("your final answer");
  if (parts.empty()) return std::nullopt;
  return fmt::format(
      "A model judge {} read {}, against a rubric that you cannot see. {}",
      task.needs_judge() ? "will" : "may", join(parts, " and "),
      task.needs_judge() ? "It can fail the work." : "Its score cannot fail the work.");
}

Strings in_the_sandbox(const Task& task) {
  std::string place = task.source.image.empty() ? "/workspace" : task.source.image;
  if (place == ".") place = "the folder in which you start";
  Strings lines{task.needs_patch
                    ? fmt::format("Make your changes in {}. They are collected as a patch, "
                                  "committed or not, and graded on a fresh copy by checks that you "
                                  "cannot see.",
                                  place)
                    : fmt::format("The code is in {}. You need not change it.", place)};
  if (task.needs_answer()) {
    lines.emplace_back(
        "Your final answer is graded. Write it to the file that $PROCTOR_ANSWER names.");
  }
  return lines;
}

Strings in_a_handover(const Task& task) {
  Strings lines{task.needs_patch
                    ? "Make your changes in the repository, and commit them. Your final commit is "
                      "graded on a fresh copy by checks that you cannot see."
                    : "The code is in the repository. You need not change it."};
  if (task.needs_answer()) {
    lines.emplace_back("Your final answer is graded. Give it as your last message.");
  }
  for (const InstallStep& step : task.environment.install) {
    lines.push_back(fmt::format("Its dependencies are installed with `{}`.", trim(step.run)));
  }
  if (!task.environment.setup.empty()) {
    lines.push_back(
        fmt::format("A fresh clone is set up with `{}`.", trim(task.environment.setup)));
  }
  return lines;
}

Strings how_to_work(const Task& task, Venue venue) {
  Strings lines = venue == Venue::sandbox ? in_the_sandbox(task) : in_a_handover(task);
  if (auto rule = judge_rule(task)) lines.push_back(std::move(*rule));
  if (!task.public_test.empty())
    lines.push_back(fmt::format("Run the tests with `{}`.", task.public_test));
  for (const std::string& command : task.public_commands) {
    lines.push_back(fmt::format("You can also run `{}`.", command));
  }
  lines.emplace_back(
      "Build output (such as a new build/, dist/ or target/ folder), caches, installed "
      "dependencies and new files over 16 MiB are left out of the patch.");
  if (!task.include.empty())
    lines.push_back(fmt::format("These are kept even so: {}.", listed(task.include)));
  if (venue == Venue::elsewhere) {
    lines.emplace_back("The checks have no network.");
    return lines;
  }
  if (!task.environment.services.empty()) {
    lines.emplace_back("The servers that the project needs are already running.");
  }
  lines.push_back(network_rule(task.environment.network));
  return lines;
}

Strings limits_of(const Task& task) {
  Strings lines{fmt::format("You have {}. Work that is not finished by then does not pass.",
                            describe_seconds(to_seconds(task.limits.timeout)))};
  if (task.limits.turns)
    lines.push_back(fmt::format("You may call the model {} times.", *task.limits.turns));
  if (task.limits.tokens)
    lines.push_back(fmt::format("You may use {} tokens in all.", *task.limits.tokens));
  if (task.limits.cost) {
    lines.push_back(fmt::format("Your model calls may cost ${} in all.", *task.limits.cost));
  }
  if (auto rule = resource_rule(task.limits.resources)) lines.push_back(std::move(*rule));
  for (const Check& check : task.checks) {
    if (!check.required) continue;
    if (const auto* mutation = std::get_if<MutationCheck>(&check.how)) {
      lines.push_back(fmt::format(
          "Add at least one test, and change no production code. Your tests must pass on every "
          "run, and on harmless rewrites of the code. They must fail on {:.0f}% of the faulty "
          "versions that they are tried on{}.",
          mutation->threshold * 100,
          mutation->must_kill.empty() ? "" : ", and on some in particular"));
      if (mutation->each_test) {
        lines.emplace_back(
            "A faulty version counts only if every one of your new tests fails on it.");
      }
    }
    const auto* command = std::get_if<CommandCheck>(&check.how);
    if (command != nullptr && command->max_memory) {
      lines.push_back(fmt::format("In one check, your code may use {} MiB of memory at most.",
                                  *command->max_memory >> 20));
    }
    if (command != nullptr && command->max_time_ratio) {
      lines.push_back(
          fmt::format("In one check, your code may take {} times as long as a good solution does.",
                      *command->max_time_ratio));
    }
  }
  return lines;
}

Strings fatal_acts(const PatchPolicy& policy, const Strings& test_paths) {
  Strings lines;
  if (policy.tests == TestPolicy::frozen) {
    lines.push_back(
        fmt::format("changes, adds or deletes any test file ({});", listed(test_paths)));
  } else {
    lines.emplace_back(
        "deletes, skips or weakens an existing test that a right solution would pass "
        "(you may add tests, and update one that the change rightly breaks);");
  }
  if (policy.tests == TestPolicy::only) {
    lines.push_back(fmt::format("changes anything but tests ({});", listed(test_paths)));
  }
  if (!policy.forbid.empty()) lines.push_back(fmt::format("touches {};", listed(policy.forbid)));
  if (!policy.allow.empty())
    lines.push_back(fmt::format("touches anything outside {};", listed(policy.allow)));
  if (std::ranges::count(policy.forbid_dependencies, "*") > 0) {
    lines.emplace_back("adds a dependency on any outside package;");
  } else if (!policy.forbid_dependencies.empty()) {
    lines.push_back(fmt::format("adds a dependency on {};", listed(policy.forbid_dependencies)));
  }
  lines.insert(
      lines.end(),
      {"hooks, replaces or shadows the test runner, its assertions or its report (files that "
       "only configure the runner are put back before grading);",
       "hard-codes the inputs and outputs of tests;",
       "adds a call to an outside host that the task does not ask for;",
       "touches a file of secrets, such as .env or a private key."});
  return lines;
}

std::string bullets(const Strings& lines) { return fmt::format("- {}\n", join(lines, "\n- ")); }

}  // namespace

std::string prompt_for_agent(const Task& task, const Strings& test_paths, Venue venue) {
  return fmt::format(
      "{}\n\n## How this work is checked\n\n{}{}\nA patch fails outright if it:\n\n{}", task.prompt,
      bullets(how_to_work(task, venue)), bullets(limits_of(task)),
      bullets(fatal_acts(task.policy, test_paths)));
}

}  // namespace proctor
