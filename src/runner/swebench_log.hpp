#pragma once

#include "runner/report.hpp"

// The log of a SWE-bench evaluation script, as a report.
namespace proctor {

// Such a report's format is this, and then a dialect.
constexpr std::string_view swebench_log_prefix = "swebench:";

constexpr std::string_view start_of_test_output = ">>>>> Start Test Output";
constexpr std::string_view end_of_test_output = ">>>>> End Test Output";
constexpr std::string_view test_exit_code = ">>>>> Test Exit Code: ";

// SWE-bench's names for its parsers, without "parse_log_".
Strings swebench_dialects();

// Requires: the dialect is one of those.
Result<TestResults> read_swebench_log(std::string_view dialect, const ByteSource& source);

}  // namespace proctor
