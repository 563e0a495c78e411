#pragma once

#include "view/live_results.hpp"

// What the page is told of the results as a whole. web/src/data/types.ts has the shapes.
namespace proctor {

// The report's figures, and a cell for each planned trial. `results` is the state's, with or
// without the figures on commands.
Json board_document(const ViewState& state, const Results& results);

// Each with its task, agent, replicate and file.
Json damage_json(const ViewState& state);
// The same in words, for the operator.
Strings damage_notes(const ViewState& state);

// Each scorecard with its rules, and a row for each agent.
Json scorecards_document(const ViewState& state);
// The same, with the row of one trial.
Json scorecards_of_trial(const ViewState& state, const TrialResult& row);

}  // namespace proctor
