#pragma once

#include "agent/definition.hpp"
#include "record/run_directory.hpp"

namespace proctor {

struct Spending {
  double usd = 0;
  std::size_t unknown_calls = 0;  // made, at a cost that is not in `usd`
};

// What counts towards the run's cap, from its logs of calls: those of void attempts and of ones
// that were cut short too, and not those of reused trials. `agents` are the plan's.
Result<Spending> read_spending(const RunDirectory& run, const std::vector<Agent>& agents);
// Only that of attempts that were cut short, which no trial's record has.
Result<Spending> read_unfinished_spending(const RunDirectory& run);

// Spares the folder of an attempt that was cut short, if it is the only record of a model call.
void keep_if_paid_for(TempFolder& records);

}  // namespace proctor
