#pragma once

#include "atif/values.hpp"

namespace proctor::atif {

// Gives a trajectory or a session the times and `final_metrics` of its steps. Totals that it states
// itself stand. There is a cost only if every call of a model has one.
void add_totals(Json& header, const std::vector<const Json*>& steps);

}  // namespace proctor::atif
