#pragma once

#include "base/cancellation.hpp"
#include "base/result.hpp"

// Commits of other people's repositories, which are only ever read.
namespace proctor {

struct Revision {
  std::string repository;  // a URL, or an absolute path
  std::string name;
  Place place;  // where it was asked for
};

// Where the parts of a repository on this machine are.
struct LocalRepository {
  fs::path top;        // its work tree; or its git directory, if it is bare
  std::string prefix;  // of the folder that was asked about, as in "packages/a/"
  fs::path objects;
  fs::path shallow;  // the list of commits whose parents are missing; empty if none are
};

Result<LocalRepository> locate_repository(const fs::path& folder);

// Makes or updates a bare copy of a remote repository's default branch.
Result<> mirror_repository(const std::string& url, const fs::path& folder,
                           const Cancellation& cancellation);

// The commit's full id. For a URL, the name must be that already.
Result<std::string> resolve_commit(const Revision& revision);

// Writes the commit's files, as they are stored and with no history, to the new folder `tree`.
// Requires: the name is a full id. `scratch` is an empty folder to work in.
Result<> export_commit(const Revision& revision, const fs::path& tree, const fs::path& scratch,
                       const Cancellation& cancellation);

}  // namespace proctor
