#pragma once

#include <algorithm>
#include <array>
#include <variant>

#include "base/json.hpp"
#include "base/process.hpp"
#include "task/environment_settings.hpp"
#include "task/harbor_config.hpp"
#include "task/rubric.hpp"
#include "task/task_files.hpp"
#include "terms/answer_rules.hpp"
#include "terms/limits.hpp"
#include "terms/patch_policy.hpp"
#include "terms/structure.hpp"

namespace proctor {

// The only tests that count.
struct TestList {
  Strings pass;          // ids, which the reference solution must pass
  Strings pass_or_skip;  // the same, but it may skip them
  Strings like;          // names that hold an id, or are held in one
};

// Either a shipped runner, or the author's own command and the format that it reports in.
struct TestCommand {
  std::string runner;
  Strings args;
  std::string run;
  std::string report;
  std::optional<std::string> build;
  Strings set_aside;     // ids of tests that are never counted
  Place place;           // of `runner` or `report`
  std::string folder;    // where the runner starts; empty for the top of the workspace
  Strings removed;       // files that go when the hidden tests come
  Strings inline_tests;  // files of hidden/ that hold only the tests of the source file there
  std::optional<TestList> list;
  bool read_only = true;  // false if the command itself writes to the tests
};

struct MutationCheck {
  TestCommand tests;
  double threshold = 1;
  Strings must_kill;
  Strings driver;          // relative to hidden/
  bool each_test = false;  // every submitted test must fail on a mutant to kill it
};

struct StructureCheck {
  std::vector<StructureAssertion> assertions;
};

struct Case {
  std::string name;
  std::string input;  // one line of JSON, as it was written
  Json expect;
};

struct CasesCheck {
  std::string run;
  Strings driver;  // relative to hidden/
  std::vector<Case> cases;
  double tolerance = 0;
};

struct CommandCheck {
  std::string run;
  std::optional<std::int64_t> max_memory;  // bytes
  std::optional<double> max_time_ratio;
  std::string counts;  // how the counts of tests that it prints are scored: "all", "share" or empty
};

// A Harbor task's tests, which write a reward.
struct VerifierCheck {
  std::string tests;  // a folder of hidden/
  Variables variables;
};

inline constexpr std::array check_kinds{"tests",     "cases",  "command", "mutation",
                                        "structure", "answer", "rubric",  "verifier"};

struct Check {
  std::string kind;
  std::string name;
  bool required = true;
  Duration timeout{};
  int repeat = 1;
  std::variant<TestCommand, CasesCheck, CommandCheck, MutationCheck, StructureCheck, AnswerRules,
               RubricCheck, VerifierCheck>
      how;

  [[nodiscard]] const RubricCheck* rubric() const { return std::get_if<RubricCheck>(&how); }
  // Null unless the check runs tests.
  [[nodiscard]] const TestCommand* tests() const {
    const auto* mutation = std::get_if<MutationCheck>(&how);
    return mutation != nullptr ? &mutation->tests : std::get_if<TestCommand>(&how);
  }
};

// Where the workspace comes from: a folder, a commit of a git repository, or the task's image.
struct TaskSource {
  fs::path folder;
  std::string git;  // a URL, or an absolute path
  std::string commit;
  std::string image;  // a folder of the image; "." is its working directory
  fs::path patch;
  Place place;  // of `commit` or `image`

  [[nodiscard]] bool is_local_git() const { return git.starts_with('/'); }
};

struct Task {
  std::string id;
  fs::path folder;
  fs::path variant_folder;  // empty unless this is a variant of the task in `folder`
  fs::path pack_folder;     // empty if it is in no pack
  std::string pack;
  std::string pack_version;
  std::string category;
  std::optional<std::string> difficulty;
  std::optional<std::string> language;
  Strings tags;
  std::string capability;
  bool must_pass = false;

  std::string prompt;
  TaskSource source;
  EnvironmentSettings environment;
  Limits limits;
  std::string public_test;
  Strings public_commands;
  Strings include;  // globs that are kept though they look like build litter
  PatchPolicy policy;
  std::vector<Check> checks;
  bool needs_patch = true;  // false if the reference solution is only an answer
  bool has_reference = true;

  // Set for a Harbor task that is run as it is. That has no workspace and no checks.
  std::shared_ptr<const HarborConfig> harbor;
  Strings host_variables;  // those that it asks for, and the operator allows

  Json settings;  // task.toml, with its pack's defaults filled in
  // As they were read. `variants_of` gives them as they are to be run.
  std::vector<Task> variants;

  [[nodiscard]] fs::path part(const fs::path& name) const {
    return TaskFiles{.folder = folder, .variant = variant_folder}.part(name);
  }
  [[nodiscard]] const fs::path& own_folder() const {
    return variant_folder.empty() ? folder : variant_folder;
  }
  [[nodiscard]] std::string variant_name() const { return variant_folder.filename(); }
  [[nodiscard]] fs::path hidden_folder() const { return part("hidden"); }
  [[nodiscard]] fs::path reference_patch() const { return part("solutions") / "reference.patch"; }
  [[nodiscard]] fs::path reference_answer() const { return part("solutions") / "reference.answer"; }
  [[nodiscard]] fs::path lock_file() const { return own_folder() / "task.lock"; }
  [[nodiscard]] bool needs_answer() const {
    return std::ranges::any_of(checks, [&](const Check& check) {
      if (const RubricCheck* rubric = check.rubric()) {
        return rubric->sees_answer && !(rubric->sees_patch && needs_patch);
      }
      const auto* rules = std::get_if<AnswerRules>(&check.how);
      return rules != nullptr && rules->file.empty();
    });
  }
  [[nodiscard]] bool has_rubric() const {
    return std::ranges::any_of(checks,
                               [](const Check& check) { return check.rubric() != nullptr; });
  }
  [[nodiscard]] bool needs_judge() const {
    return std::ranges::any_of(
        checks, [](const Check& check) { return check.required && check.rubric() != nullptr; });
  }
};

}  // namespace proctor
