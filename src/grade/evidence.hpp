#pragma once

#include "record/trial.hpp"
#include "sandbox/sandbox.hpp"

// What every kind of check writes into its evidence in the same way.
namespace proctor {

// Evidence stays readable however much fails: later failures lose their output, and past a bound
// they are not listed.
void add_failure(Evidence& evidence, Miss miss);

// How the check's command ended, and what it used.
void note_ending(Evidence& evidence, const Ending& ending, const Enforcement& enforcement);

// The name, beside trial.json, of what is kept of a check: "check.NAME.log" for the part "log".
std::string check_file_name(std::string_view check, std::string_view part);

}  // namespace proctor
