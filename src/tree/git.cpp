#include "tree/git.hpp"

#include <thread>

#include <fmt/format.h>

#include "base/files.hpp"

namespace proctor {

Result<fs::path> find_git() {
  if (auto program = find_program("git")) return *program;
  return failure("git is not on PATH", "install it: sudo apt-get install git");
}

Result<Git> Git::create(const fs::path& git_folder, const fs::path& borrowed) {
  fs::path program = TRY(find_git());
  for (const char* part : {"objects/info", "refs/heads", "info"}) {
    TRY(make_folders(git_folder / part));
  }
  TRY(write_file(git_folder / "HEAD", "ref: refs/heads/main\n"));
  // This file outranks every .gitattributes.
  TRY(write_file(git_folder / "info/attributes",
                 "* -text -filter -ident -working-tree-encoding !eol !diff !whitespace\n"));
  if (!borrowed.empty()) {
    TRY(write_file(git_folder / "objects/info/alternates", borrowed.string() + "\n"));
  }
  return Git(std::move(program), git_folder);
}

Git Git::with_work_tree(const fs::path& folder) const {
  Git git = *this;
  git.work_tree_ = folder;
  return git;
}

Result<ProgramResult> Git::attempt(const Strings& arguments, const Streams& streams) const {
  Invocation invocation{
      .program = program_,
      .arguments = {"-c", "core.protectNTFS=false", "-c", "core.logAllRefUpdates=false", "-c",
                    work_tree_.empty() ? "core.bare=true" : "core.bare=false"},
      .environment = {{"GIT_DIR", folder_},
                      {"GIT_CONFIG_NOSYSTEM", "1"},
                      {"GIT_CONFIG_GLOBAL", "/dev/null"},
                      {"GIT_ATTR_NOSYSTEM", "1"},
                      {"LC_ALL", "C"}},
      .folder = work_tree_.empty() ? folder_ : work_tree_};
  if (!work_tree_.empty()) invocation.environment["GIT_WORK_TREE"] = work_tree_;
  invocation.arguments.insert(invocation.arguments.end(), arguments.begin(), arguments.end());
  return run_program(invocation, streams);
}

Result<std::string> Git::run(const Strings& arguments, const Streams& streams) const {
  ProgramResult result = TRY(attempt(arguments, streams));
  if (result.status == 0) return std::move(result.output);
  return failure(fmt::format("git {} failed: {}", arguments.front(), last_lines(result.errors, 5)));
}

Result<std::string> Git::run_with_input(const Strings& arguments, std::string_view input) const {
  const UniqueFd file = TRY(memory_file(input));
  return run(arguments, {.input = file.get()});
}

Result<std::string> Git::run_ahead_of_input(
    const Strings& arguments, const std::function<Result<std::string>()>& make_input) const {
  Pipe pipe = TRY(make_pipe());
  Result<std::string> output;
  std::jthread running([&] {
    output = run(arguments, {.input = pipe.read_end.get()});
    // So that the writer ends too, if git stopped early.
    std::ignore = read_to_end(pipe.read_end.get(), {});
  });
  const Result<std::string> input = make_input();
  const Result<> written = input ? write_all(pipe.write_end.get(), *input) : Failure(input.error());
  pipe.write_end.reset();
  running.join();
  TRY(written);
  return output;
}

}  // namespace proctor
