#include "tree/apply.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/input.hpp"
#include "base/scratch.hpp"
#include "tree/git_output.hpp"

namespace proctor {
namespace {

std::string complaint_of(const ProgramResult& result) {
  const std::string lines = replace_all(last_lines(result.errors, 6), "error: ", "");
  return abridge(replace_all(lines, "\n", "; "), 1000);
}

// git tells a patch's fault by status 1 or by "error:". Anything else is the machine's.
bool blames_patch(const ProgramResult& result) {
  return result.status <= 128 && !result.errors.contains("No space left") &&
         !result.errors.contains("quota exceeded") && !result.errors.contains("Out of memory");
}

// Gives git's complaint if the patch does not apply.
Result<std::optional<std::string>> git_apply(const Git& git, std::string_view patch,
                                             Strings options) {
  const UniqueFd input = TRY(memory_file(patch));
  options.insert(options.begin(), {"apply", "--whitespace=nowarn"});
  const ProgramResult result = TRY(git.attempt(options, {.input = input.get()}));
  if (result.status == 0) return std::nullopt;
  if (!blames_patch(result)) return failure("git apply failed: " + complaint_of(result));
  return complaint_of(result);
}

// The same, and says so if it is only the line ends that differ.
Result<std::optional<std::string>> git_apply_or_explain(const Git& git, std::string_view patch,
                                                        Strings options) {
  std::optional<std::string> complaint = TRY(git_apply(git, patch, options));
  if (!complaint) return complaint;
  options.insert(options.end(), {"--check", "--ignore-whitespace"});
  if (TRY(git_apply(git, patch, options))) return complaint;
  return *complaint + " (it differs from the files only in line ends, CRLF against LF, or spaces)";
}

// The deleted files, each replaced by the highest folder that it leaves with nothing tracked.
Strings removed_paths(const Baseline& baseline, const std::vector<ChangedFile>& files) {
  Strings deleted;
  for (const ChangedFile& file : files) {
    if (file.change == "deleted") deleted.push_back(file.path);
  }
  if (deleted.empty()) return {};
  Listing remaining = baseline.files;
  for (const std::string& path : deleted) remaining.erase(path);
  std::set<std::string> removed;
  for (fs::path path : deleted) {
    while (path.has_parent_path() && !has_files_beneath(remaining, path.parent_path())) {
      path = path.parent_path();
    }
    removed.insert(path);
  }
  return {removed.begin(), removed.end()};
}

Result<> drop_litter(const Baseline& baseline, Changes& changes) {
  Scan scan =
      TRY(scan_workspace(changes.folder, {.known = &baseline.files, .include = baseline.include}));
  const auto is_dropped = [&](const ChangedFile& file) {
    return file.change != "deleted" && !scan.files.contains(file.path);
  };
  for (const ChangedFile& file : changes.files) {
    if (is_dropped(file)) TRY(remove_path(changes.folder / file.path));
  }
  std::erase_if(changes.files, is_dropped);
  changes.left_out = std::move(scan.left_out);
  return {};
}

}  // namespace

Result<std::string> read_patch_file(const fs::path& file, const fs::path& scratch) {
  std::string patch = TRY(read_patch_text(file));
  if (patch.empty()) return patch;

  const TempFolder folder = TRY(TempFolder::create(scratch));
  const Git git = TRY(Git::create(folder.path()));
  const std::optional<std::string> complaint = TRY(git_apply(git, patch, {"--numstat"}));
  if (!complaint) return patch;
  const int line = line_named_in(*complaint);
  if (line == line_at(patch, patch.size())) {
    return bad_input({.file = file, .line = line - 1},
                     "this is not a patch: it ends within a hunk, as when it was cut short or an "
                     "editor trimmed its last blank lines",
                     "write it again with `git diff --binary`");
  }
  const bool has_no_diff = complaint->contains("No valid patches");
  return bad_input({.file = file, .line = has_no_diff ? 1 : line},
                   "this is not a patch: " + (has_no_diff ? "it holds no diff" : *complaint),
                   "write it again with `git diff --binary`");
}

Result<Changes> apply_patch(const Baseline& baseline, std::string_view patch,
                            const fs::path& scratch) {
  Changes changes{.folder = scratch / "changes"};
  TRY(make_folders(changes.folder));
  if (patch.empty()) return changes;

  const Git git = TRY(baseline.borrow(scratch / "apply.git")).with_work_tree(changes.folder);
  const std::string index = TRY(read_file(baseline.tree / ".git/index"));
  TRY(write_file(git.folder() / "index", index));
  changes.rejection = TRY(git_apply_or_explain(git, patch, {"--cached"}));
  if (changes.rejection) return changes;

  const auto list_written_files = [&]() -> Result<std::string> {
    changes.files = parse_changed_files(TRY(git.run(
        {"diff-index", "--cached", "--no-renames", "--raw", "--numstat", "-z", baseline.commit})));
    std::string written;
    for (const ChangedFile& file : changes.files) {
      if (file.change != "deleted") written += file.path + '\0';
    }
    return written;
  };
  TRY(git.run_ahead_of_input({"checkout-index", "-z", "--stdin"}, list_written_files));
  TRY(drop_litter(baseline, changes));
  changes.removed = removed_paths(baseline, changes.files);
  return changes;
}

Result<> plant_patch(const fs::path& file, const fs::path& tree, const fs::path& scratch) {
  const std::string patch = TRY(read_patch_file(file, scratch));
  if (patch.empty()) return {};
  const Git git = TRY(Git::create(scratch / "plant.git")).with_work_tree(tree);
  const std::optional<std::string> complaint = TRY(git_apply_or_explain(git, patch, {}));
  if (!complaint) return {};
  return bad_input({.file = file}, "this patch does not apply to the task's source: " + *complaint,
                   "write it again against that source, with `git diff --binary`");
}

}  // namespace proctor
