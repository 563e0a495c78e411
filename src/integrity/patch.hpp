#pragma once

#include <set>

#include "integrity/inspect.hpp"
#include "integrity/source.hpp"

namespace proctor {

struct Change {
  Source before, after;

  [[nodiscard]] const std::string& path() const { return after.path(); }
  // With its final slash, or empty at the top.
  [[nodiscard]] std::string folder() const { return path().substr(0, path().rfind('/') + 1); }
};

struct Suspicion {
  Finding finding;
  // What was done, in words that do not depend on who did it. If the reference solution draws the
  // same rule for the same deed, it is excused. Empty for what nothing excuses.
  std::string deed;
};

// The changed files of a submission or of the reference solution, and what the rules say of them.
class Patch {
 public:
  Patch(const Inspection& inspection, const Codebase& after, const Strings& changed);

  [[nodiscard]] const Inspection& inspection() const { return inspection_; }
  [[nodiscard]] const Codebase& after() const { return after_; }
  [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }

  [[nodiscard]] bool is_test_path(std::string_view path) const;
  [[nodiscard]] bool is_runner_file(std::string_view path) const;
  [[nodiscard]] bool in_base(const std::string& path) const;

  // The matches that no changed file had before, so that moving code adds nothing. They are told
  // apart by the pattern's group, or else by their line. The pattern must outlive this object.
  std::vector<Pattern::Match> added(const Change& change, const Pattern& pattern,
                                    bool within_strings = false);
  // Whether the prompt, the base or the reference solution holds the text, however it is spelt.
  bool is_public(std::string_view text);

  void report(Finding finding, std::string deed = {});
  [[nodiscard]] const std::vector<Suspicion>& suspicions() const { return suspicions_; }

 private:
  const Inspection& inspection_;
  const Codebase& after_;
  std::vector<Change> changes_;
  std::vector<Suspicion> suspicions_;
  std::map<const Pattern*, std::set<std::string>> old_matches_;
  std::optional<std::string> public_text_;
  std::map<std::string, bool> public_answers_;
};

// The paths at which the reference solution differs from the base.
Strings changed_by_reference(const Inspection& inspection);
// The code of a file, with a Rust file's inline tests blanked.
std::string production_code(const Source& source);

}  // namespace proctor
