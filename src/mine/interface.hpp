#pragma once

#include <set>

#include "mine/fix.hpp"

namespace proctor {

// What the hidden tests need that nobody could guess from the workspace.
struct NeededInterface {
  std::set<std::string> names;
  Strings statements;  // for the prompt, in Markdown
};

NeededInterface needed_interface(const History& history, const Fix& fix);

// All of the hidden tests, without their comments or the code that inline ones live in.
std::string hidden_text(const Fix& fix);

}  // namespace proctor
