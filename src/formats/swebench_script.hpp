#pragma once

#include "base/result.hpp"

namespace proctor {

struct ScriptChanges {
  std::string base_commit;   // which is HEAD in a workspace of one commit
  std::string before_tests;  // a line, or nothing
};

// An instance's `eval_script` as SWE-bench runs it: traced, and with the tests' exit status in its
// log. Commands that only display the repository are left out, since they would print all of it.
// Here-documents, which hold the tests, stay as they are.
Result<std::string> adapt_eval_script(std::string_view script, const ScriptChanges& changes);

}  // namespace proctor
