#pragma once

#include <memory>

#include "base/result.hpp"
#include "base/text.hpp"

namespace re2 {
class RE2;
}

namespace proctor {

// An RE2 pattern. A search takes time in proportion to the text.
class SearchPattern {
 public:
  static Result<SearchPattern> compile(const std::string& text);
  [[nodiscard]] bool is_found_in(std::string_view text) const;
  // Each match that is not empty, followed by its groups.
  [[nodiscard]] std::vector<Strings> find_in(std::string_view text,
                                             std::size_t most = SIZE_MAX) const;
  [[nodiscard]] std::string replaced_in(std::string_view text, std::string_view with) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace proctor
