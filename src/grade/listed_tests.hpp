#pragma once

#include "grade/expectations.hpp"
#include "runner/report.hpp"
#include "task/task.hpp"

// Tests that count because a task, or an answer, lists them.
namespace proctor {

// Leaves the results that count, and gives the others. An id that is cut short within its brackets
// takes, as its own, those of every test whose id starts with it.
TestResults take_unlisted(const TestList& list, TestResults& results);

// The reference solution's tallies, with a pass wanted of each listed test that it should have
// passed and did not.
Tallies wanted_of_reference(const TestList& list, const Strings& set_aside, Tallies reference);

// The names between two <<TEST_MANIFEST>> tags: bullets other than "- file: ...", or JSON's
// {"tests": [...]}.
Strings names_in_manifest(std::string_view answer);

// Whether a name as a person would write it, such as "Class.method" or "group > title", is this
// test's.
bool names_test(std::string_view name, std::string_view id);

}  // namespace proctor
