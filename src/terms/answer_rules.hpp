#pragma once

#include "base/json.hpp"
#include "base/text.hpp"

namespace proctor {

// The text that the whole answer must be, or be near to.
struct ExpectedText {
  std::string text;
  std::optional<double> similarity;    // the least, by edit distance
  std::optional<double> word_overlap;  // the least F1 over words
};

// It holds within either tolerance.
struct ExpectedNumber {
  double value = 0;
  double tolerance = 0;
  double relative_tolerance = 0;
  std::optional<int> digits;  // both numbers are first rounded to this many
};

// What an `answer` check asks of the final answer. Every rule that is given must hold.
struct AnswerRules {
  Strings matches;  // RE2 patterns, each searched for anywhere
  Strings contains;
  Strings lacks;
  std::optional<ExpectedText> is;
  Strings normalise;  // steps for both sides of the three rules above
  std::optional<ExpectedNumber> number;
  Json json_schema;       // null for none
  std::string json_path;  // empty for none
  Json equals;            // the value expected at `json_path`
  Json fits;              // or else a schema for it
  bool alone = false;     // whether the JSON or the number must be the whole answer
  std::string file;       // a workspace file that stands for the answer; empty for none

  // Where the rules that need vetting were written.
  Place matches_place;
  Place normalise_place;
  Place schema_place;
  Place path_place;
  Place fits_place;
};

struct RuleResult {
  std::string name;  // as in: contains "42"
  bool holds = false;
  std::string message;          // why not; empty if it holds
  std::optional<double> score;  // of a rule that is met by degrees
};

}  // namespace proctor
