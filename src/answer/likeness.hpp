#pragma once

#include "base/result.hpp"
#include "base/text.hpp"

// How near one text is to another, and the number that a text gives.
namespace proctor {

// Applies the steps in order. An unknown one is bad input.
Result<std::string> normalised_text(std::string_view text, const Strings& steps);

// From 0 to 1: one less the edit distance over the sum of the lengths, in characters. Fails for
// texts so long that it would take minutes.
Result<double> edit_similarity(std::string_view left, std::string_view right);
// From 0 to 1: the F1 score of the words that they share.
double word_overlap(std::string_view left, std::string_view right);

// The whole text as a number.
std::optional<double> sole_number(std::string_view text);
// The first in the text, read through signs of currency, commas and per cent signs.
std::optional<double> first_number(std::string_view text);
double to_significant_digits(double number, int digits);

}  // namespace proctor
