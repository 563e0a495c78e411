#include "grade/reward.hpp"

#include <cmath>

#include <fmt/format.h>

#include "base/files.hpp"

namespace proctor {
namespace {

constexpr std::size_t most_rewards = 1000;

Failure unreadable_reward(const char* name, std::string_view text, const char* wanted) {
  return failure(trim(text).empty() ? fmt::format("{} is empty", name)
                                    : fmt::format("{} holds {}, which is not {}", name,
                                                  json_line(abridge(trim(text), 80)), wanted));
}

Result<Rewards> rewards_in_json(std::string_view text) {
  const Json json = parse_json(text).value_or(Json());
  const auto is_reward = [](const Json& value) { return value.is_number() || value.is_boolean(); };
  if (!json.is_object() || json.empty() || json.size() > most_rewards ||
      !std::ranges::all_of(json, is_reward)) {
    return unreadable_reward("reward.json", text, "an object of numbers");
  }
  Rewards rewards;
  for (const auto& [name, value] : json.items()) {
    rewards[abridge(name, 200)] =
        value.is_boolean() ? static_cast<double>(value.get<bool>()) : value.get<double>();
  }
  return rewards;
}

Result<Rewards> reward_in_text(std::string_view text) {
  const std::string number(trim(text));
  char* end = nullptr;
  const double reward = std::strtod(number.c_str(), &end);
  if (number.empty() || end != number.c_str() + number.size() || !std::isfinite(reward)) {
    return unreadable_reward("reward.txt", text, "a number");
  }
  return Rewards{{"reward", reward}};
}

}  // namespace

Result<Rewards> read_rewards(const fs::path& folder) {
  if (const auto text = read_untrusted_file(folder / "reward.json", mebibyte))
    return rewards_in_json(*text);
  if (const auto text = read_untrusted_file(folder / "reward.txt", mebibyte))
    return reward_in_text(*text);
  return failure("it wrote neither reward.json nor reward.txt in /logs/verifier");
}

double score_of(const Rewards& rewards) {
  if (rewards.contains("reward")) return std::clamp(rewards.at("reward"), 0.0, 1.0);
  double mean = 0;
  for (const auto& [name, value] : rewards) {
    mean += std::clamp(value, 0.0, 1.0) / static_cast<double>(rewards.size());
  }
  return is_full(rewards) ? 1 : mean;
}

bool is_full(const Rewards& rewards) {
  if (rewards.contains("reward")) return rewards.at("reward") >= 1;
  return !rewards.empty() &&
         std::ranges::all_of(rewards, [](const auto& reward) { return reward.second >= 1; });
}

Rewards mean_of(const std::vector<Rewards>& steps) {
  Rewards means;
  for (const Rewards& step : steps) {
    for (const auto& [name, value] : step) means[name] += value;
  }
  for (auto& [name, value] : means) value /= static_cast<double>(steps.size());
  return means;
}

std::string describe_rewards(const Rewards& rewards) {
  Strings parts;
  for (const auto& [name, value] : rewards) parts.push_back(fmt::format("{} {:g}", name, value));
  return abridge(join(parts, ", "), 300);
}

}  // namespace proctor
