#pragma once

#include <re2/re2.h>

#include <map>

#include "runner/report.hpp"

// How to find results in what a test command prints. Each dialect must name tests exactly as
// SWE-bench does, quirks included, since an instance's lists were made with those names.
namespace proctor {

// What a log has said of each test. The last word stands.
class SeenTests {
 public:
  void add(std::string_view id, TestStatus status);
  // A pass that follows a failure is given beside it, since any code can print one.
  [[nodiscard]] TestResults results() const;
  [[nodiscard]] bool ends_with_a_failure() const;

 private:
  struct Seen {
    TestStatus last = TestStatus::failed;
    bool failed = false;
  };
  std::map<std::string, Seen> by_id_;
};

using LogLines = std::vector<std::string_view>;
using LogDialect = std::function<void(const LogLines&, SeenTests&)>;
using LogDialects = std::map<std::string, LogDialect, std::less<>>;

LogDialects python_dialects();
// Those in which each result is one line.
LogDialects line_dialects();
// Those in which a name or a result depends on other lines.
LogDialects nested_dialects();

// The groups of the first match, if there is one. A group that took no part is empty.
std::optional<Strings> groups_in(std::string_view text, const RE2& pattern);

}  // namespace proctor
