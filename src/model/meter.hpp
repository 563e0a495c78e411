#pragma once

#include <mutex>

#include "model/prices.hpp"
#include "model/provider.hpp"
#include "model/purse.hpp"
#include "record/trial.hpp"
#include "terms/limits.hpp"

namespace proctor {

// What the gateway saw of one trial.
struct Metering {
  std::optional<Usage> usage = Usage();  // none if the provider served a call and gave no counts
  Cost cost;                             // "metered", "reported" or "unavailable"
  std::optional<std::string> served_model;
  bool refused = false;  // by the last reply
  // A call was turned away by the trial's own limit, which counts against the agent.
  std::optional<std::string> over_budget;
  // A call was turned away by the run's purse, or could not be logged, which does not.
  std::optional<std::string> over_cap;
  // The last call failed upstream, and so did the gateway's own; or the provider's replies did not
  // let a limit on cost be kept.
  std::optional<std::string> provider_down;
  Duration waited{};  // for rate limits
};

struct Budget {
  Limits limits;
  const Prices* prices = nullptr;
  Purse* purse = nullptr;
};

// Counts one trial's calls against its budget. Safe to share between threads.
class Meter {
 public:
  Meter(const Budget& budget, std::string planned_model);

  // Gives the reason to turn a call away, or else counts it as under way.
  std::optional<std::string> admit();
  // Ends an admitted call to `model`. Gives its cost, if that is known.
  std::optional<double> settle(const std::string& model, const ModelCall& call);
  // For a call of proctor's own, which the run pays for and the trial does not.
  std::optional<double> pay_for(const ModelCall& call) const;

  [[nodiscard]] bool anything_served() const;
  [[nodiscard]] Metering totals() const;

 private:
  struct Charge {
    double usd = 0;
    bool reported = false;
  };

  [[nodiscard]] const ModelPrice* price_of(const std::string& model) const;
  [[nodiscard]] Result<Charge> charge_for(const std::string& model, const ModelCall& call) const;
  [[nodiscard]] std::optional<std::string> spent_limit() const;

  Budget budget_;
  std::string planned_model_;

  mutable std::mutex mutex_;
  Usage counted_;
  Charge charged_;
  std::int64_t calls_under_way_ = 0;
  bool counts_missing_ = false;
  std::optional<std::string> cost_unknown_;  // why
  Metering metering_;
};

}  // namespace proctor
