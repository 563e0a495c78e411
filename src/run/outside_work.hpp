#pragma once

#include "run/lineup.hpp"
#include "run/work_account.hpp"

namespace proctor {

// Work that was done elsewhere: a patch, a folder or a commit of a repository, and an answer.
struct OutsideWork {
  fs::path patch;
  std::optional<std::string> patch_text;  // in its place; if it is no patch, it does not apply
  fs::path folder;
  fs::path repository;
  std::string revision;
  fs::path answer;
  fs::path trajectory;
  std::string trajectory_text;                       // once that file has been read, in ATIF v1
  std::optional<std::string> given_trajectory_text;  // if it was in another form
  fs::path judge;                                    // empty if there is none
  fs::path run;         // of outside work, for it to join; empty if nothing is to be stored
  WorkAccount account;  // for that run
};

// Grades it as a trial of a run is graded. A machine's failure voids the trial, or is an error if
// it was to join a run, in which nothing is then stored.
Result<Trial> grade_outside_work(const Machine& machine, Task task, const OutsideWork& work,
                                 Observer& observer);

}  // namespace proctor
