#pragma once

#include "record/reviews.hpp"
#include "terms/scorecard.hpp"

// What a scorecard's terms make of one trial.
namespace proctor {

struct MeasuredWork {
  const Trial& trial;
  double timeout_seconds = 0;
  std::vector<Review> reviews;
};

struct Measurement {
  std::optional<double> value;         // from 0 to 1; none if it could not be measured
  std::map<std::string, double> axes;  // of a rubric's must-haves
};

Measurement measure(const ScoreTerm& term, const MeasuredWork& work);

// The first of the conditions that holds of the trial.
std::optional<std::string> forfeit_of(const Strings& conditions, const Trial& trial);

}  // namespace proctor
