#pragma once

#include <optional>

#include "base/json.hpp"
#include "base/text.hpp"

// A way of scoring trials, which never changes an outcome. docs/scorecards.md has each key.
namespace proctor {

struct ScoreTerm {
  std::string name;
  std::string measure;
  double weight = 1;
  std::optional<double> gate;  // below this value, the trial scores 0
  Strings forfeit;

  // The checks that it looks at: by globs of their names, and by their kinds. Empty for any.
  Strings checks;
  Strings kinds;
  std::optional<bool> required;  // whether only required ones; by default, if neither list is given
  Strings items;                 // globs of a rubric item's name, its axis or its check's name

  double cost = 1;           // of an intervention, in the units of the weight
  double full_until = 0.25;  // the share of the timeout that costs nothing

  // What a trial spends: "seconds", "usd" or "tokens". The term runs from 1 at `best` to 0 at
  // `worst`.
  std::string of;
  double best = 0;
  double worst = 0;
};

struct Scorecard {
  std::string name;
  std::string description;
  double out_of = 1;
  std::string gates = "counted";  // or "left_out", "whole" or "pass_only"
  std::optional<double> pass;     // the share of what could be scored that passes
  Strings forfeit;
  Strings beside;
  Strings rank_by{"score"};
  std::vector<ScoreTerm> terms;

  // Its weight in the mean.
  [[nodiscard]] double weight_of(const ScoreTerm& term) const {
    return term.gate && gates == "left_out" ? 0 : term.weight;
  }
};

// With the keys of a scorecard's file, but for its name, and no null.
Json scorecard_settings(const Scorecard& card);

}  // namespace proctor
