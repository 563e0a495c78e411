#pragma once

#include "base/process.hpp"

namespace proctor {

// The git program, working in a git directory that proctor made. It reads no settings, ignore
// rules or attributes from anywhere else: those can hide a change, or run code.
class Git {
 public:
  // `borrowed` is an objects folder to read from, or empty.
  static Result<Git> create(const fs::path& git_folder, const fs::path& borrowed = {});

  [[nodiscard]] Git with_work_tree(const fs::path& folder) const;
  [[nodiscard]] const fs::path& folder() const { return folder_; }

  // Any exit status is a result.
  [[nodiscard]] Result<ProgramResult> attempt(const Strings& arguments,
                                              const Streams& streams = {}) const;
  // Gives the output. A status other than 0 is an error.
  [[nodiscard]] Result<std::string> run(const Strings& arguments,
                                        const Streams& streams = {}) const;
  [[nodiscard]] Result<std::string> run_with_input(const Strings& arguments,
                                                   std::string_view input) const;
  // The same, for input that takes time to make. git starts up meanwhile.
  [[nodiscard]] Result<std::string> run_ahead_of_input(
      const Strings& arguments, const std::function<Result<std::string>()>& make_input) const;

 private:
  Git(fs::path program, fs::path folder)
      : program_(std::move(program)), folder_(std::move(folder)) {}

  fs::path program_;
  fs::path folder_;
  fs::path work_tree_;
};

Result<fs::path> find_git();

}  // namespace proctor
