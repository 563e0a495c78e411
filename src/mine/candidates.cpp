#include "mine/candidates.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/glob.hpp"
#include "mine/patterns.hpp"

namespace proctor {
namespace {

constexpr std::size_t commits_read_at_once = 300;

// Many real fixes say neither "fix" nor "bug", so only a subject that names other work counts.
bool names_other_work(const Commit& commit) {
  static const RE2 other(R"((?i)^(revert|bump|release|refactor|reformat|\[pre-commit|)"
                         R"((chore|style|docs?|ci|build|tests?|perf|lint)(\([^)]*\))?:))");
  return has_match(commit.subject(), other);
}

bool names_a_refactoring(const Commit& commit) {
  static const RE2 refactoring(
      R"((?i)\b(refactor|extract|mov(e|ing)\b|renam|split|simplif|clean ?up|dedup|inline|)"
      R"(reorgani|restructur|consolidat|factor out|tidy|unused|duplicat))");
  return has_match(commit.is_merge() ? commit.message : commit.subject(), refactoring);
}

}  // namespace

Result<Candidates> Candidates::find(const History& history, CommitFilter filter, FileRoles roles,
                                    TaskKind kind) {
  Candidates candidates(history, std::move(filter), std::move(roles), kind);
  for (const std::string& revision : candidates.filter_.commits) {
    Commit commit = TRY(history.commit(revision));
    if (std::ranges::count(candidates.waiting_, commit.id, &Commit::id) > 0) continue;
    if (!candidates.is_in_dates(commit)) {
      return bad_input({}, fmt::format("{} was written on {}", revision, commit.date),
                       "leave out --since, --cutoff and --until, or that commit");
    }
    candidates.waiting_.push_back(std::move(commit));
  }
  if (candidates.waiting_.empty())
    candidates.unread_ = TRY(history.commit(candidates.filter_.from)).id;
  return candidates;
}

Result<> Candidates::read_more() {
  std::vector<Commit> commits = TRY(history_->mainline(unread_, commits_read_at_once));
  const Strings& parents = commits.back().parents;
  unread_ = parents.empty() ? "" : parents[0];
  // Dates are not in order, so only a whole page of old commits ends the search.
  const std::string earliest = std::max(filter_.since, filter_.cutoff);
  if (std::ranges::all_of(commits, [&](const Commit& commit) { return commit.date < earliest; })) {
    unread_.clear();
  }
  std::ranges::move(commits, std::back_inserter(waiting_));
  return {};
}

bool Candidates::is_in_dates(const Commit& commit) const {
  if (commit.date < filter_.since || commit.date <= filter_.cutoff) return false;
  if (!filter_.until.empty() && commit.date > filter_.until) return false;
  if (filter_.cutoff.empty() || !commit.is_merge()) return true;
  // A branch can be public long before it is merged.
  return std::ranges::all_of(
      history_->merged_by(commit, commits_read_at_once).value_or(std::vector<Commit>()),
      [&](const Commit& part) { return part.date > filter_.cutoff; });
}

bool Candidates::has_the_files(const Commit& commit) const {
  const auto any_file = [&](const auto& fits) {
    return std::ranges::any_of(commit.files, fits, &TouchedFile::path);
  };
  const auto is_wanted_code = [&](const std::string& path) {
    const auto covers = [&](const std::string& wanted) {
      return is_within(path, wanted) || glob_matches(wanted, path);
    };
    return roles_.is_code(path) &&
           (filter_.paths.empty() || std::ranges::any_of(filter_.paths, covers));
  };
  if (!any_file(is_wanted_code)) return false;
  if (kind_ == TaskKind::refactor) return names_a_refactoring(commit);
  return any_file(
      [&](const std::string& path) { return path.ends_with(".rs") || roles_.is_test(path); });
}

std::optional<Drop> Candidates::size_fault(const Commit& commit) const {
  const auto changed = history_->lines_changed(commit);
  if (!changed) return Drop{.reason = Drop::Reason::unreadable, .detail = changed.error().cause};
  std::int64_t files = 0;
  std::int64_t lines = 0;
  for (const auto& [path, count] : *changed) {
    if (!roles_.is_code(path)) continue;
    ++files;
    lines += count;
  }
  if (files <= filter_.max_files && lines <= filter_.max_lines) return std::nullopt;
  return Drop{.reason = Drop::Reason::too_large,
              .detail = fmt::format("{} lines of code in {}", lines,
                                    counted(static_cast<std::size_t>(files), "file"))};
}

Result<std::optional<CandidateCommit>> Candidates::next() {
  while (!waiting_.empty() || !unread_.empty()) {
    if (waiting_.empty()) TRY(read_more());
    CandidateCommit candidate{.commit = std::move(waiting_.front())};
    const Commit& commit = candidate.commit;
    waiting_.pop_front();
    ++commits_read_;
    if (!filter_.commits.empty()) return candidate;
    if (commit.parents.empty() || !has_the_files(commit) || !is_in_dates(commit)) continue;
    candidate.drop = size_fault(commit);
    if (candidate.drop && commit.is_merge()) {
      // A long branch may still hold small fixes.
      const std::vector<Commit> merged = TRY(history_->merged_by(commit, commits_read_at_once));
      if (merged.size() > 1) waiting_.insert(waiting_.begin(), merged.begin(), merged.end());
    }
    if (!candidate.drop && kind_ != TaskKind::refactor && names_other_work(commit)) {
      candidate.drop = {.reason = Drop::Reason::other_work};
    }
    return candidate;
  }
  return std::nullopt;
}

}  // namespace proctor
