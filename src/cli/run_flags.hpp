#pragma once

#include "cli/flags.hpp"

namespace proctor::cli {

Action describe_run(CLI::App& app);
Action describe_resume(CLI::App& app);

}  // namespace proctor::cli
