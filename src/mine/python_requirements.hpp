#pragma once

#include "terms/codebase.hpp"

namespace proctor {

// What the Python project in `folder` needs, as pip takes it. Linters, type checkers
// and documentation tools are left out. Its files are read, and never run.
Strings python_requirements(const Codebase& files, const std::string& folder, bool with_tests);

// As pip compares it: "pytest-cov" for "Pytest_Cov>=2".
std::string distribution_name(std::string_view requirement);

}  // namespace proctor
