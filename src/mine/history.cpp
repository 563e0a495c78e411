#include "mine/history.hpp"

#include <ctime>

#include <fmt/chrono.h>

#include "base/files.hpp"
#include "base/unicode.hpp"

namespace proctor {
namespace {

std::string day_of(std::string_view seconds) {
  const time_t moment = parse_integer(seconds).value_or(0);
  std::tm parts{};
  gmtime_r(&moment, &parts);
  return fmt::format("{:%Y-%m-%d}", parts);
}

// "ID TIME PARENT...", then the message.
Commit commit_from(std::string_view record) {
  const std::size_t end = std::min(record.find('\n'), record.size());
  const auto fields = split(trim(record.substr(0, end)), ' ');
  Commit commit{.id = std::string(fields[0]),
                .message = valid_utf8(replace_all(trim(record.substr(end)), "\r", ""))};
  if (fields.size() > 1) commit.date = day_of(fields[1]);
  for (std::size_t i = 2; i < fields.size(); ++i) commit.parents.emplace_back(fields[i]);
  return commit;
}

// ":MODE MODE BLOB BLOB STATUS". Submodules, and paths that no workspace could hold, are left out.
void add_touched_file(std::string_view record, std::string_view path, Commit& commit) {
  const auto fields = split(record.substr(1), ' ');
  if (fields.size() < 4 || fields[0] == "160000" || fields[1] == "160000") return;
  if (!is_plain_relative(path) || std::ranges::count(split(lower_case(path), '/'), ".git") > 0) {
    return;
  }
  const auto mode = [](std::string_view text) { return std::string(text == "000000" ? "" : text); };
  commit.files.push_back({.path = std::string(path),
                          .old_mode = mode(fields[0]),
                          .new_mode = mode(fields[1]),
                          .old_blob = std::string(fields[2]),
                          .new_blob = std::string(fields[3])});
}

}  // namespace

Result<History> History::open(LocalRepository repository, const fs::path& scratch) {
  Git git = TRY(Git::create(scratch, repository.objects));
  if (!repository.shallow.empty()) {
    TRY(write_file(scratch / "shallow", TRY(read_file(repository.shallow))));
  }
  return History(std::move(repository), std::move(git));
}

Result<std::vector<Commit>> History::log(const Strings& range, std::size_t most) const {
  Strings arguments{"log",
                    "-z",
                    "--raw",
                    "--no-renames",
                    "--no-abbrev",
                    "--diff-merges=first-parent",
                    "--format=%H %at %P%n%B",
                    fmt::format("--max-count={}", most)};
  arguments.insert(arguments.end(), range.begin(), range.end());
  const std::string output = TRY(git_.run(arguments));
  const auto records = split(output, '\0');
  std::vector<Commit> commits;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const std::string_view record = trim(records[i]);
    if (record.empty()) continue;
    if (!record.starts_with(':')) {
      commits.push_back(commit_from(record));
    } else if (++i < records.size() && !commits.empty()) {
      add_touched_file(record, records[i], commits.back());
    }
  }
  return commits;
}

Result<Commit> History::commit(const std::string& revision) const {
  const std::string id = TRY(resolve_commit({.repository = repository_.top, .name = revision}));
  return TRY(log({id}, 1)).at(0);
}

Result<std::vector<Commit>> History::mainline(const std::string& tip, std::size_t most) const {
  return log({"--first-parent", tip}, most);
}

Result<std::vector<Commit>> History::merged_by(const Commit& merge, std::size_t most) const {
  return log({"--no-merges", merge.parents.at(0) + ".." + merge.id}, most);
}

Result<std::map<std::string, std::int64_t>> History::lines_changed(const Commit& commit) const {
  const std::string output = TRY(git_.run(
      {"diff-tree", "-r", "-z", "--numstat", "--no-renames", commit.parents.at(0), commit.id}));
  std::map<std::string, std::int64_t> lines;
  for (const std::string_view record : split(output, '\0')) {
    const auto fields = split(record, '\t');
    if (fields.size() < 3) continue;
    lines[std::string(fields[2])] =
        parse_integer(fields[0]).value_or(0) + parse_integer(fields[1]).value_or(0);
  }
  return lines;
}

Result<std::string> History::blob(const std::string& id) const {
  return git_.run({"cat-file", "blob", id});
}

Result<Codebase> History::files_at(const std::string& commit) const {
  const std::string output = TRY(git_.run({"ls-tree", "-r", "-z", "--name-only", commit}));
  auto paths = std::make_shared<Strings>();
  for (const std::string_view path : split(output, '\0')) {
    if (!path.empty()) paths->emplace_back(path);
  }
  std::ranges::sort(*paths);
  const auto read = [this, commit, paths](const std::string& path) -> std::optional<std::string> {
    if (!std::ranges::binary_search(*paths, path)) return std::nullopt;
    Result<std::string> text = blob(commit + ":" + path);
    return text ? std::optional(std::move(*text)) : std::nullopt;
  };
  return Codebase{.paths = *paths, .read = read};
}

std::string History::grep(const std::string& commit, Strings options,
                          const Strings& pathspecs) const {
  options.insert(options.begin(), {"grep", "-I", "--threads=1"});
  options.insert(options.end(), {commit, "--"});
  options.insert(options.end(), pathspecs.begin(), pathspecs.end());
  return git_.attempt(options).value_or(ProgramResult()).output;
}

}  // namespace proctor
