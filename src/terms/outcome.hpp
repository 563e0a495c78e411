#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/json.hpp"

namespace proctor {

enum class Outcome : std::uint8_t { pass, fail, incomplete, voided };

// Why a trial did not pass. Where several apply, the first in this order wins. Those up to
// `invalid` void it, those up to `no_patch` leave it incomplete, and the rest fail it.
enum class Reason : std::uint8_t {
  infrastructure,
  provider,
  judge,
  invalid,
  intervention,
  resource_limit,
  budget,
  timeout,
  refusal,
  agent_error,
  no_patch,
  bad_patch,
  integrity,
  checks,
};

// How hard a verdict is to forge.
enum class Strength : std::uint8_t { sealed, guarded, container };

// A trial with no reason has passed.
Outcome outcome_of(std::optional<Reason> reason);

std::string_view name_of(Outcome outcome);
std::string_view name_of(Reason reason);
std::string_view name_of(Strength strength);

void to_json(Json& json, Reason reason);
void to_json(Json& json, Strength strength);
void from_json(const Json& json, Reason& reason);
void from_json(const Json& json, Strength& strength);

}  // namespace proctor
