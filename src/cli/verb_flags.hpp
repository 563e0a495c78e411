#pragma once

#include "cli/flags.hpp"

// Each adds a verb's arguments and flags, with their help, and gives what carries the verb out.
namespace proctor::cli {

// In run_flags.cpp.
Action describe_run(CLI::App& app);
Action describe_resume(CLI::App& app);
Action describe_attend(CLI::App& app);
Action describe_grade(CLI::App& app);
Action describe_regrade(CLI::App& app);

// In authoring_flags.cpp and mine_flags.cpp.
Action describe_validate(CLI::App& app);
Action describe_init(CLI::App& app);
Action describe_promote(CLI::App& app);
Action describe_mine(CLI::App& app);

// In results_flags.cpp.
Action describe_report(CLI::App& app);
Action describe_view(CLI::App& app);
Action describe_compare(CLI::App& app);
Action describe_strike(CLI::App& app);
Action describe_review(CLI::App& app);
Action describe_release(CLI::App& app);
Action describe_verify(CLI::App& app);

// In setup_flags.cpp.
Action describe_list(CLI::App& app);
Action describe_env(CLI::App& app);
Action describe_doctor(CLI::App& app);
Action describe_scripted_model(CLI::App& app);

}  // namespace proctor::cli
