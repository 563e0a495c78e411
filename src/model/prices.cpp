#include "model/prices.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <ctime>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "base/settings.hpp"

namespace proctor {
namespace {

constexpr double million = 1e6;

TokenRates read_rates(const Settings& table) {
  const auto rate = [&](const char* key) {
    return table.has(key) ? std::optional(table.number(key, 0)) : std::nullopt;
  };
  for (const char* key : {"input", "output"}) {
    if (table.has(key)) continue;
    table.reject(key, fmt::format("\"{}\" is missing", key),
                 fmt::format("give US dollars per million tokens: {} = 3.0", key));
  }
  return {.input = table.number("input", 0),
          .cache_read = rate("cache_read"),
          .cache_write = rate("cache_write"),
          .output = table.number("output", 0)};
}

ModelPrice read_model_price(const Settings& table) {
  table.allow_only({"input", "cache_read", "cache_write", "output", "tier"});
  ModelPrice price{.rates = read_rates(table)};
  for (const Settings& tier : table.tables("tier")) {
    tier.allow_only({"above", "input", "cache_read", "cache_write", "output"});
    if (!tier.has("above")) {
      tier.reject("above", "\"above\" is missing",
                  "give a prompt's size in tokens: above = 200000");
    }
    price.above[tier.integer("above", 1, INT32_MAX).value_or(0)] = read_rates(tier);
  }
  return price;
}

bool starts_with_date(const std::string& text) {
  std::tm parts{};
  return strptime(text.c_str(), "%Y-%m-%d", &parts) != nullptr;
}

Result<Prices> read_price_file(const fs::path& file) {
  const Settings settings(TRY(read_toml_file(file)));
  settings.expect_format(1);
  settings.allow_only({"format", "as_of", "source", "models"});
  Prices prices{.as_of = settings.text("as_of"), .source = settings.text("source")};
  if (!starts_with_date(prices.as_of)) {
    settings.reject("as_of", "\"as_of\" must be the date on which these prices were read",
                    "write it like this: as_of = 2026-12-01");
  }
  const Settings models = settings.table("models");
  for (const auto& [name, value] : models.values().items()) {
    prices.models[name] = read_model_price(models.table(name));
  }
  if (prices.models.empty()) {
    settings.reject("models", "there are no prices",
                    R"(add a table for each model, headed [models."its-name"])");
  }
  TRY(settings.verdict());
  return prices;
}

// Its list gives dollars per token. It leaves out a rate for writes to the cache where they cost
// the same as other input.
std::optional<TokenRates> litellm_rates(const Json& entry, const std::string& suffix) {
  const auto rate = [&](const char* key) -> std::optional<double> {
    const Json& value = member(entry, key + suffix);
    if (!value.is_number() || value < 0 || value > 1) return std::nullopt;
    return value.get<double>() * million;
  };
  const std::optional<double> input = rate("input_cost_per_token");
  const std::optional<double> output = rate("output_cost_per_token");
  // It has zeros where it does not know, too.
  if (!input || !output || *input + *output == 0) return std::nullopt;
  return TokenRates{.input = *input,
                    .cache_read = rate("cache_read_input_token_cost"),
                    .cache_write = rate("cache_creation_input_token_cost").value_or(*input),
                    .output = *output};
}

// The N of a key "input_cost_per_token_above_Nk_tokens".
std::optional<std::int64_t> litellm_tier(std::string_view key) {
  constexpr std::string_view start = "input_cost_per_token_above_";
  constexpr std::string_view end = "k_tokens";
  if (!key.starts_with(start) || !key.ends_with(end)) return std::nullopt;
  const auto thousands =
      parse_integer(key.substr(start.size(), key.size() - start.size() - end.size()));
  return thousands > 0 && thousands < INT32_MAX ? thousands : std::nullopt;
}

Result<Prices> read_litellm_file(const fs::path& file) {
  Prices prices{.source = "LiteLLM's list, " + file.filename().string(),
                .models = read_litellm_prices(TRY(read_json_file(file)))};
  if (prices.models.empty()) {
    return bad_input({.file = file}, "no model in this file has a price in LiteLLM's form",
                     "give LiteLLM's model_prices_and_context_window.json, or a TOML file");
  }
  // The list has no date of its own.
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return errno_failure("examine", file);
  prices.as_of = fmt::format("{:%Y-%m-%d}", fmt::gmtime(status.st_mtime));
  return prices;
}

}  // namespace

Result<double> ModelPrice::cost_of_call(const Usage& usage) const {
  const auto next_tier = above.lower_bound(usage.prompt_tokens());
  const TokenRates& due = next_tier == above.begin() ? rates : std::prev(next_tier)->second;
  if (usage.cache_read > 0 && !due.cache_read) return failure("cache_read");
  if (usage.cache_write > 0 && !due.cache_write) return failure("cache_write");
  const auto part = [](std::int64_t tokens, std::optional<double> rate) {
    return static_cast<double>(tokens) * rate.value_or(0);
  };
  return (part(usage.input, due.input) + part(usage.cache_read, due.cache_read) +
          part(usage.cache_write, due.cache_write) + part(usage.output, due.output)) /
         million;
}

double ModelPrice::most_for(std::int64_t tokens) const {
  const auto dearest = [](const TokenRates& of) {
    return std::max({of.input, of.cache_read.value_or(0), of.cache_write.value_or(0), of.output});
  };
  double rate = dearest(rates);
  for (const auto& [prompt, tier] : above) {
    if (tokens > prompt) rate = std::max(rate, dearest(tier));
  }
  return static_cast<double>(tokens) * rate / million;
}

Result<Prices> Prices::load(const fs::path& file) {
  return file.extension() == ".json" ? read_litellm_file(file) : read_price_file(file);
}

const ModelPrice* Prices::find(const std::string& model) const {
  const auto found = models.find(model);
  return found == models.end() ? nullptr : &found->second;
}

Prices Prices::only(const Strings& names) const {
  Prices kept{.as_of = as_of, .source = source};
  for (const std::string& name : names) {
    if (const ModelPrice* price = find(name)) kept.models[name] = *price;
  }
  return kept;
}

std::map<std::string, ModelPrice> read_litellm_prices(const Json& list) {
  std::map<std::string, ModelPrice> models;
  if (!list.is_object()) return models;
  for (const auto& [name, entry] : list.items()) {
    const std::optional<TokenRates> rates = litellm_rates(entry, "");
    if (!rates) continue;
    ModelPrice& price = models[name] = {.rates = *rates};
    for (const auto& [key, value] : entry.items()) {
      const std::optional<std::int64_t> thousands = litellm_tier(key);
      if (!thousands) continue;
      if (const auto tier = litellm_rates(entry, fmt::format("_above_{}k_tokens", *thousands))) {
        price.above[*thousands * 1000] = *tier;
      }
    }
  }
  return models;
}

PROCTOR_JSON_FIELDS(TokenRates, input, cache_read, cache_write, output)
PROCTOR_JSON_FIELDS(ModelPrice, rates, above)

namespace stored {
PROCTOR_JSON_FIELDS(Prices, as_of, source, models)
}  // namespace stored

void to_json(Json& json, const Prices& prices) { stored::to_json(json, prices); }
void from_json(const Json& json, Prices& prices) { stored::from_json(json, prices); }

}  // namespace proctor
