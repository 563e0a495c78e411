#include "mine/edits.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/scratch.hpp"
#include "mine/patterns.hpp"
#include "tree/git.hpp"

namespace proctor {
namespace {

// For `git fast-import`: a commit that holds one side of the edits, and nothing else.
std::string commit_of_side(const FileEdits& edits, FileVersion FileEdit::* side,
                           std::string_view branch) {
  std::string stream = fmt::format("commit refs/heads/{}\ncommitter <> 0 +0000\ndata 0\n", branch);
  for (const FileEdit& edit : edits) {
    const FileVersion& version = edit.*side;
    if (!version.exists()) continue;
    const std::string quoted =
        replace_all(replace_all(replace_all(edit.path, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
    stream += fmt::format("M {} inline \"{}\"\ndata {}\n{}\n", version.mode, quoted,
                          version.text.size(), version.text);
  }
  return stream;
}

}  // namespace

FileEdits undone(FileEdits edits) {
  for (FileEdit& edit : edits) std::swap(edit.before, edit.after);
  return edits;
}

std::string added_text(const FileEdits& edits) {
  std::string text;
  for (const FileEdit& edit : edits) {
    if (edit.after.text.contains('\0')) continue;
    text += join(lines_only_in(edit.after.text, edit.before.text), "\n") + "\n";
  }
  return text;
}

Result<std::string> patch_of(const FileEdits& edits, const fs::path& scratch) {
  const TempFolder folder = TRY(TempFolder::create(scratch));
  const Git git = TRY(Git::create(folder.path()));
  TRY(git.run_with_input({"fast-import", "--quiet"},
                         commit_of_side(edits, &FileEdit::before, "before") +
                             commit_of_side(edits, &FileEdit::after, "after")));
  return git.run({"diff-tree", "-r", "-p", "--binary", "--full-index", "-M", "before", "after"});
}

Result<> write_version(const fs::path& path, const FileVersion& version) {
  TRY(make_folders(path.parent_path()));
  if (version.mode == "120000") {
    if (symlink(version.text.c_str(), path.c_str()) != 0) return errno_failure("write", path);
    return {};
  }
  TRY(write_file(path, version.text));
  if (version.mode == "100755") chmod(path.c_str(), 0755);
  return {};
}

}  // namespace proctor
