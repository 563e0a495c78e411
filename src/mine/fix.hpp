#pragma once

#include "mine/drop.hpp"
#include "mine/edits.hpp"
#include "mine/history.hpp"

namespace proctor {

enum class TaskKind : std::uint8_t { fix, refactor, tests };

std::string_view name_of(TaskKind kind);

// Which of a repository's files are what.
struct FileRoles {
  Strings test_paths;
  bool are_given = false;  // by the user, in place of the runners' conventions

  // With no globs, every runner's conventions and a few more.
  static Result<FileRoles> of(const Strings& test_paths);

  [[nodiscard]] bool is_test(std::string_view path) const;
  // Production code: no test, example, benchmark or tool's settings.
  [[nodiscard]] bool is_code(std::string_view path) const;
};

// A commit, taken apart into the work and its tests.
struct Fix {
  Commit commit;
  std::string message;   // for a merge, with those of the commits that it brings in
  FileEdits solution;    // from the parent
  FileEdits tests;       // from the parent with the solution
  FileEdits code;        // the part of `solution` that is production code
  Strings inline_tests;  // the paths in `tests` that are production code too
  Codebase parent;
  Codebase fixed;

  [[nodiscard]] const std::string& parent_id() const { return commit.parents.at(0); }
};

// One of `fix.tests` as hidden/ holds it: of a source file, only its tests.
FileVersion hidden_version(const Fix& fix, const FileEdit& test);

// Must not outlive `history`.
OrDropped<Fix> take_apart(const History& history, const Commit& commit, const FileRoles& roles,
                          TaskKind kind);

}  // namespace proctor
