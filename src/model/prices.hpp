#pragma once

#include <map>

#include "base/text.hpp"
#include "terms/usage.hpp"

namespace proctor {

// US dollars per million tokens.
struct TokenRates {
  double input = 0;
  std::optional<double> cache_read;
  std::optional<double> cache_write;
  double output = 0;
};

struct ModelPrice {
  TokenRates rates;
  // The rates for the whole of a call whose prompt has more tokens than the key.
  std::map<std::int64_t, TokenRates> above;

  // An error's cause is only the name of the rate that is missing.
  [[nodiscard]] Result<double> cost_of_call(const Usage& usage) const;
  // The most that this many tokens could cost, whatever their kinds.
  [[nodiscard]] double most_for(std::int64_t tokens) const;
};

struct Prices {
  std::string as_of;
  std::string source;
  std::map<std::string, ModelPrice> models;

  // The operator's TOML, or LiteLLM's JSON if the name ends in ".json".
  static Result<Prices> load(const fs::path& file);

  // Null if the price is not known.
  [[nodiscard]] const ModelPrice* find(const std::string& model) const;
  // Those of these models, for a plan.
  [[nodiscard]] Prices only(const Strings& names) const;
};

// Passes over whatever is not a model with a price for its tokens.
std::map<std::string, ModelPrice> read_litellm_prices(const Json& list);

void to_json(Json& json, const Prices& prices);
void from_json(const Json& json, Prices& prices);

}  // namespace proctor
