#pragma once

#include <set>

#include "base/process.hpp"
#include "record/run_directory.hpp"

namespace proctor {

// Looks for secrets in what is about to be published. It never shows one.
class SecretSearch {
 public:
  // Knows the value of each of proctor's variables that the runs' agents and judges name, or whose
  // name says that it is a secret. In paths that match `harmless`, it looks only for the former.
  SecretSearch(const std::vector<RunDirectory>& runs, Strings harmless);

  enum class Depth : std::uint8_t { known_values, lookalikes_too };

  // `shown_as` stands for the folder in what is reported.
  Result<> search(const fs::path& folder, const fs::path& shown_as, Depth depth);
  // Bad input, with each place, if anything was found in `what`, such as "the bundle".
  [[nodiscard]] Result<> expect_none_in(std::string_view what, std::string remedy) const;

 private:
  struct Sighting {
    std::size_t offset = 0;
    std::string what;
  };

  Result<> search_file(const fs::path& file, const std::string& shown_as, Depth depth);
  [[nodiscard]] std::optional<Sighting> first_in(std::string_view text, const std::string& path,
                                                 Depth depth) const;

  Variables values_;
  std::set<std::string> named_;  // the variables that an agent or a judge names
  Strings harmless_;
  std::size_t overlap_ = 512;
  Strings found_;
};

}  // namespace proctor
