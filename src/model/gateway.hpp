#pragma once

#include <atomic>

#include "http/server.hpp"
#include "model/call_log.hpp"
#include "model/meter.hpp"
#include "model/rate_limits.hpp"
#include "model/recorder.hpp"
#include "model/screening.hpp"

namespace proctor {

struct GatewayOptions {
  Budget budget;
  UniqueFd log;                  // gets a line of JSON as each call ends
  fs::path vouchers;             // the log's folder, if it must show a call that never ends
  std::string stand_in_key;      // if set, a request from outside this process must hold it
  std::string caller = "agent";  // as the log names it

  // These run on the thread of a request, and each may be left out.
  TrajectoryObservers observers;
  // May take its time. False turns the call away, and that counts against no one.
  std::function<bool()> before_call;
  // The client has been given an answer after which no retry of its own can help.
  std::function<void()> on_dead_end;
};

// A trial's only way to its model. It screens requests, adds the key, waits out rate limits,
// enforces the budget and records the trajectory. Any thread may use it.
class Gateway {
 public:
  // `provider`, and the budget's prices and purse, must outlive it.
  Gateway(const Provider& provider, GatewayOptions options);

  // Serves clients on this socket, in place of any earlier one, until `finish`.
  void serve(UniqueFd listener);
  // A call from within this process. `Conversation` is the way to make one.
  ModelCall ask(const Dialogue& dialogue, const Cancellation& cancellation);

  // So far, with any wait that is under way. Waits that overlap count once.
  [[nodiscard]] Duration time_waited() const { return rate_limits_.time_waited(); }

  // Adds a step that is not in the traffic, such as a person's.
  void record(TrajectoryStep step) { recorder_.add(std::move(step)); }
  [[nodiscard]] Trajectory trajectory() const { return recorder_.trajectory(); }

  // So far, with no test of the provider.
  [[nodiscard]] Metering totals() const;
  // Stops serving, and gives the totals. If the last call failed, it first tests the provider.
  Metering finish(const Cancellation& cancellation);

 private:
  void handle(const http::Request& request, http::Responder& responder);
  ModelCall pass_on(const http::Request& request, const http::ResponseHandlers& onward,
                    const Cancellation& cancellation);
  ModelCall turn_away(const Rejection& rejection);
  [[nodiscard]] bool is_hopeless(int status) const;
  void log(const ModelCall& call, std::optional<double> usd, Json line,
           const fs::path& voucher = {});

  const Provider* provider_;
  GatewayOptions options_;
  CallLog log_;
  Meter meter_;
  RateLimits rate_limits_;
  TrafficRecorder recorder_;

  std::atomic<int> turned_away_ = 0;
  std::atomic<int> faults_ = 0;
  std::atomic<bool> last_call_failed_ = false;

  std::optional<http::Server> server_;  // last, so that its threads end first
};

}  // namespace proctor
