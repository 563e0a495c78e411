#pragma once

#include "atif/v2_turns.hpp"

namespace proctor::atif {

struct Strand {
  std::string id;
  Json header;
  Turns::Steps steps;
  std::size_t steps_left_out = 0;  // at the start, which it has in common with its parent
};

// A short stream can ask for very many copies of a long one.
class CopyAllowance {
 public:
  Result<> spend(std::size_t bytes);

 private:
  std::size_t spent_ = 0;
};

// What becomes of one trajectory's events: the line that it ended on, and then each branch as a
// trajectory of its own.
struct Lineage {
  Turns trunk;
  std::vector<Strand> strands;
};

Result<Lineage> lineage_of(const std::string& id, const std::vector<const Json*>& events,
                           CopyAllowance& allowance);

constexpr std::size_t deepest_lineage = 1000;
Failure lineage_too_deep();

}  // namespace proctor::atif
