#pragma once

#include <re2/re2.h>

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace proctor {

// Matches bytes, so that text in any encoding can be searched. `^` and `$` match at each line.
class Pattern {
 public:
  struct Match {
    std::size_t start = 0, end = 0;
    std::string_view text;  // the first group, or else all of it
  };

  explicit Pattern(std::string_view expression);

  [[nodiscard]] bool in(std::string_view text) const;
  [[nodiscard]] std::vector<Match> all(std::string_view text) const;
  // The `text` of the first match, or nothing.
  [[nodiscard]] std::string_view first(std::string_view text) const;
  [[nodiscard]] bool has_group() const { return expression_->NumberOfCapturingGroups() > 0; }

 private:
  [[nodiscard]] std::optional<Match> next(std::string_view text, std::size_t from,
                                          std::size_t to) const;

  std::shared_ptr<const RE2> expression_;
};

}  // namespace proctor
