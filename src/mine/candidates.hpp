#pragma once

#include <deque>

#include "mine/fix.hpp"

namespace proctor {

// Which commits are wanted. Dates are YYYY-MM-DD, or empty.
struct CommitFilter {
  Strings commits;  // these, whatever the rest says
  std::string from = "HEAD";
  std::string since;
  std::string cutoff;
  std::string until;
  Strings paths;
  std::int64_t max_lines = 300;
  std::int64_t max_files = 10;
};

struct CandidateCommit {
  Commit commit;
  std::optional<Drop> drop;  // by a filter that needs no test run
};

// The commits that could give a task, newest first. History is read only as far as it is asked for.
class Candidates {
 public:
  // `history` must outlive it.
  static Result<Candidates> find(const History& history, CommitFilter filter, FileRoles roles,
                                 TaskKind kind);

  // Nothing after the last.
  Result<std::optional<CandidateCommit>> next();

  [[nodiscard]] std::size_t commits_read() const { return commits_read_; }

 private:
  Candidates(const History& history, CommitFilter filter, FileRoles roles, TaskKind kind)
      : history_(&history), filter_(std::move(filter)), roles_(std::move(roles)), kind_(kind) {}

  Result<> read_more();
  [[nodiscard]] bool is_in_dates(const Commit& commit) const;
  [[nodiscard]] bool has_the_files(const Commit& commit) const;
  [[nodiscard]] std::optional<Drop> size_fault(const Commit& commit) const;

  const History* history_;
  CommitFilter filter_;
  FileRoles roles_;
  TaskKind kind_;
  std::deque<Commit> waiting_;
  std::string unread_;  // the newest commit of the mainline that has not been read, if any
  std::size_t commits_read_ = 0;
};

}  // namespace proctor
