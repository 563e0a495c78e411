#pragma once

#include "mine/interface.hpp"

namespace proctor {

// What a text must not hold, if the fix is to stay the agent's to find.
class Giveaways {
 public:
  Giveaways(const Fix& fix, const NeededInterface& interface);

  // Some of the fix itself: a line that it adds, a name that it makes up, or its commit.
  [[nodiscard]] std::optional<std::string> leak_in(const std::string& text) const;
  // That, or a pointer to the place: a changed file or line, or a name that only the code uses.
  [[nodiscard]] bool hints_in(const std::string& text) const;

 private:
  std::string commit_;
  Strings added_lines_;
  Strings removed_lines_;
  Strings files_;
  std::set<std::string> new_names_;
  std::set<std::string> inner_names_;
  std::string changed_code_;
  std::string tests_;
};

// A call, a number, a quotation or a block of code.
bool has_an_example(const std::string& text);

// Too few words, or not many more and no example.
bool is_too_thin(const std::string& report);

}  // namespace proctor
