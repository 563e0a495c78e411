#pragma once

#include "mine/fix.hpp"

namespace proctor {

// The bug reports that the user supplies.
class IssueTexts {
 public:
  // A folder of files named for a commit or an issue's number, a JSON list of issues, or one text
  // for the only commit. Empty for none.
  static Result<IssueTexts> read(const fs::path& path, bool is_one_commit);

  // The one named for the commit, or else those that its message refers to. Empty if none is.
  [[nodiscard]] std::string text_for(const Fix& fix) const;

 private:
  std::map<std::string, std::string> by_name_;
  std::string only_;
};

}  // namespace proctor
