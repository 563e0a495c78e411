#pragma once

#include "terms/codebase.hpp"
#include "tree/export.hpp"
#include "tree/git.hpp"

namespace proctor {

// One file of a commit, against its first parent. A side that lacks it has an empty mode.
struct TouchedFile {
  std::string path;
  std::string old_mode;
  std::string new_mode;
  std::string old_blob;
  std::string new_blob;
};

struct Commit {
  std::string id;
  Strings parents;
  std::string date;  // YYYY-MM-DD in UTC, on which it was written
  std::string message;
  std::vector<TouchedFile> files;

  [[nodiscard]] std::string subject() const { return message.substr(0, message.find('\n')); }
  [[nodiscard]] std::string short_id() const { return id.substr(0, 7); }
  [[nodiscard]] bool is_merge() const { return parents.size() > 1; }
};

// A repository's commits, read through a git directory of our own: the repository is never written
// to, and its settings and hooks are never heeded. Any thread may use it.
class History {
 public:
  // `scratch` is an empty folder that outlives it.
  static Result<History> open(LocalRepository repository, const fs::path& scratch);

  [[nodiscard]] const LocalRepository& repository() const { return repository_; }

  [[nodiscard]] Result<Commit> commit(const std::string& revision) const;
  // Along first parents from `tip`, newest first.
  [[nodiscard]] Result<std::vector<Commit>> mainline(const std::string& tip,
                                                     std::size_t most) const;
  // What a merge brings in, newest first and without merges.
  [[nodiscard]] Result<std::vector<Commit>> merged_by(const Commit& merge, std::size_t most) const;

  // Added and removed, by path.
  [[nodiscard]] Result<std::map<std::string, std::int64_t>> lines_changed(
      const Commit& commit) const;
  [[nodiscard]] Result<std::string> blob(const std::string& id) const;
  // Must not outlive this.
  [[nodiscard]] Result<Codebase> files_at(const std::string& commit) const;
  // What `git grep` prints with these options, in the files that match the pathspecs.
  [[nodiscard]] std::string grep(const std::string& commit, Strings options,
                                 const Strings& pathspecs = {}) const;

 private:
  History(LocalRepository repository, Git git)
      : repository_(std::move(repository)), git_(std::move(git)) {}
  [[nodiscard]] Result<std::vector<Commit>> log(const Strings& range, std::size_t most) const;

  LocalRepository repository_;
  Git git_;
};

}  // namespace proctor
