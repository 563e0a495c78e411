#include "tree/export.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "tree/git.hpp"

namespace proctor {
namespace {

bool is_local(const Revision& revision) { return revision.repository.starts_with('/'); }

// With the operator's own settings, which hold their credentials and proxies.
Result<ProgramResult> run_operators_git(Strings arguments,
                                        const Cancellation* cancellation = nullptr) {
  Invocation invocation{.arguments = std::move(arguments), .environment = host_variables()};
  invocation.program = TRY(find_git());
  // A git hook that starts proctor leaves these pointing at its own repository.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"}) {
    invocation.environment.erase(name);
  }
  invocation.environment.insert_or_assign("GIT_TERMINAL_PROMPT", std::string("0"));
  return run_program(invocation, {.cancellation = cancellation});
}

Result<std::string> ask_repository(const Revision& revision, const Strings& question) {
  Strings arguments{"-c", "safe.directory=*", "-C", revision.repository, "rev-parse"};
  arguments.insert(arguments.end(), question.begin(), question.end());
  const ProgramResult result = TRY(run_operators_git(std::move(arguments)));
  if (result.status == 0) return std::string(trim(result.output));
  return bad_input(revision.place,
                   fmt::format("cannot find the commit \"{}\" in {}: {}", revision.name,
                               revision.repository, last_lines(result.errors, 5)),
                   "give a git repository, and a commit that `git log --all` shows there");
}

Result<> fetch(const Revision& revision, const Git& git, const Cancellation& cancellation) {
  const auto fetch_with = [&](const char* option, const std::string& wanted) {
    return run_operators_git({"--git-dir", git.folder(), "fetch", "--quiet", "--no-tags", option,
                              "--", revision.repository, wanted},
                             &cancellation);
  };
  if (TRY(fetch_with("--depth=1", revision.name)).status == 0) return {};
  // Some servers hand out only whole branches.
  const ProgramResult whole = TRY(fetch_with("--force", "refs/*:refs/fetched/*"));
  if (whole.status != 0) {
    return failure(
        fmt::format("cannot fetch {}: {}", revision.repository, last_lines(whole.errors, 5)),
        "check the address, the network and your git credentials");
  }
  if (TRY(git.attempt({"cat-file", "-e", revision.name})).status == 0) return {};
  return bad_input(revision.place,
                   fmt::format("{} has no commit {}", revision.repository, revision.name),
                   "give a commit that has been pushed there");
}

}  // namespace

Result<LocalRepository> locate_repository(const fs::path& folder) {
  const Revision asked{.repository = real_path(folder)};
  const auto path_of = [&](const char* part) {
    return ask_repository(asked, {"--path-format=absolute", "--git-path", part});
  };
  const Result<std::string> objects = path_of("objects");
  if (!objects) {
    return bad_input({.file = folder}, "this is not a git repository",
                     "give the folder of a clone, or a repository's URL");
  }
  LocalRepository found{
      .top = ask_repository(asked, {"--show-toplevel"}).value_or(fs::path(*objects).parent_path()),
      .prefix = TRY(ask_repository(asked, {"--show-prefix"})),
      .objects = *objects};
  if (const fs::path shallow = TRY(path_of("shallow")); is_file(shallow)) found.shallow = shallow;
  return found;
}

Result<> mirror_repository(const std::string& url, const fs::path& folder,
                           const Cancellation& cancellation) {
  TRY(Git::create(folder));
  const ProgramResult fetched =
      TRY(run_operators_git({"--git-dir", folder, "fetch", "--quiet", "--update-head-ok", "--", url,
                             "+HEAD:refs/heads/main"},
                            &cancellation));
  if (fetched.status == 0) return {};
  return bad_input({}, fmt::format("cannot fetch {}: {}", url, last_lines(fetched.errors, 5)),
                   "check the address, the network and your git credentials");
}

Result<std::string> resolve_commit(const Revision& revision) {
  if (is_local(revision)) {
    return ask_repository(revision, {"--verify", "--end-of-options", revision.name + "^{commit}"});
  }
  if (revision.name.size() == 40 &&
      revision.name.find_first_not_of("0123456789abcdef") == std::string::npos) {
    return revision.name;
  }
  return bad_input(
      revision.place,
      fmt::format("\"{}\" does not pin a commit of a remote repository", revision.name),
      "give all 40 digits of the commit's id");
}

Result<> export_commit(const Revision& revision, const fs::path& tree, const fs::path& scratch,
                       const Cancellation& cancellation) {
  fs::path objects;
  if (is_local(revision)) {
    objects = TRY(ask_repository(revision, {"--path-format=absolute", "--git-path", "objects"}));
  }
  const Git git = TRY(Git::create(scratch / "export.git", objects)).with_work_tree(tree);
  if (!is_local(revision)) TRY(fetch(revision, git, cancellation));
  TRY(make_folders(tree));
  TRY(git.run({"read-tree", revision.name}));
  TRY(git.run({"checkout-index", "--all"}));
  return {};
}

}  // namespace proctor
