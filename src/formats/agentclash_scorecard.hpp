#pragma once

#include "base/settings.hpp"

namespace proctor::agentclash {

// An imported pack's scorecard has this name.
inline constexpr const char* scorecard_name = "agentclash";
// A term has this after its dimension's key, where proctor has a figure of that name.
inline constexpr std::string_view term_suffix = "_dimension";

struct Scoring {
  Json card;            // as in pack.toml
  Strings validators;   // those that some dimension scores
  Strings judge_gates;  // the judges whose dimension is a gate
  Strings notes;
};

Result<Scoring> read_scoring(const Settings& spec);

}  // namespace proctor::agentclash
