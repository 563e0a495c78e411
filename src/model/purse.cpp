#include "model/purse.hpp"

#include <fmt/format.h>

namespace proctor {

void Purse::share(std::unique_ptr<SharedAccount> account) {
  const std::scoped_lock lock(mutex_);
  account_ = std::move(account);
}

void Purse::spend(double usd) {
  const std::scoped_lock lock(mutex_);
  own_.usd += usd;
  if (account_) account_->publish(own_);
}

void Purse::lose_count(std::string why) {
  const std::scoped_lock lock(mutex_);
  if (!own_.count_lost) own_.count_lost = std::move(why);
  if (account_) account_->publish(own_);
}

Outlay Purse::total() const {
  const std::scoped_lock lock(mutex_);
  Outlay all = account_ ? account_->read_others() : Outlay();
  all.usd += earlier_ + own_.usd;
  if (own_.count_lost) all.count_lost = own_.count_lost;
  return all;
}

double Purse::spent() const { return total().usd; }

std::optional<std::string> Purse::refusal() const {
  const Outlay all = total();
  if (all.count_lost)
    return fmt::format("the run's cap of ${} cannot be kept: {}", cap_, *all.count_lost);
  if (reaches_cap(all.usd, cap_)) return fmt::format("the run's cap of ${} is spent", cap_);
  return std::nullopt;
}

bool reaches_cap(double spent, double cap) { return spent >= cap * (1 - 1e-9); }

}  // namespace proctor
