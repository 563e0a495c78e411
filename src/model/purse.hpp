#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace proctor {

// What some process has spent.
struct Outlay {
  double usd = 0;
  std::optional<std::string> count_lost;  // why there may be more
};

// Joins the purses of processes that spend from one cap. A purse makes one call to it at a time.
class SharedAccount {
 public:
  virtual ~SharedAccount() = default;

  virtual void publish(const Outlay& own) = 0;
  // Of all the other processes together.
  virtual Outlay read_others() = 0;
};

// A run's cap on spending, in US dollars, shared by its gateways. A call's cost is known only at
// its end, so the cap can be passed by the calls that are under way when it is reached.
class Purse {
 public:
  explicit Purse(double cap, double already_spent = 0) : cap_(cap), earlier_(already_spent) {}

  void share(std::unique_ptr<SharedAccount> account);

  void spend(double usd);
  // A call's cost is not known, so the cap can be kept only by making no more.
  void lose_count(std::string why);

  [[nodiscard]] double spent() const;
  // Why no more calls may start, if that is so.
  [[nodiscard]] std::optional<std::string> refusal() const;

 private:
  [[nodiscard]] Outlay total() const;

  double cap_;
  double earlier_;
  mutable std::mutex mutex_;
  Outlay own_;
  std::unique_ptr<SharedAccount> account_;
};

// Sums of dollars are not exact, so a sum that is a billionth short has reached the cap.
bool reaches_cap(double spent, double cap);

}  // namespace proctor
