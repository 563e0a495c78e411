#pragma once

#include "base/settings.hpp"
#include "terms/scorecard.hpp"

namespace proctor {

// Whether every scorecard has a figure of this name, which no term may then take.
bool is_figure_name(const std::string& name);

// The [scorecard.NAME] tables of a pack.toml.
Result<std::vector<Scorecard>> read_pack_scorecards(const Settings& pack);
// Those of each folder's pack.toml, if it has one. Of two that differ under one name, the later
// gets a number.
Result<std::vector<Scorecard>> scorecards_of_packs(const std::vector<fs::path>& folders);

// It is called by the file's name.
Result<Scorecard> load_scorecard_file(const fs::path& file);
// `name` is one of `own`, else a shipped scorecard, else a file.
Result<Scorecard> find_scorecard(const std::string& name, const std::vector<Scorecard>& own);

}  // namespace proctor
