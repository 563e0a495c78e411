#include "model/gateway.hpp"

#include "model/redactor.hpp"

namespace proctor {
namespace {

constexpr auto patience_for_reply = std::chrono::minutes(10);
constexpr int faults_before_giving_up = 3;
// They cost the client nothing, so it could fill a disk with them.
constexpr int most_rejections_logged = 100;

ModelCall error_of_our_own(const Protocol& protocol, int status, const std::string& message) {
  return {.status = status,
          .reply = {.error = message},
          .error_headers = {{"content-type", "application/json"}},
          .error_body = json_line(protocol.write_error(status, message))};
}

}  // namespace

Gateway::Gateway(const Provider& provider, GatewayOptions options)
    : provider_(&provider),
      options_(std::move(options)),
      log_(std::move(options_.log), options_.vouchers),
      meter_(options_.budget, provider.model),
      rate_limits_(provider.settings.max_wait),
      recorder_(options_.observers) {}

void Gateway::serve(UniqueFd listener) {
  server_.emplace(std::move(listener), [this](const http::Request& request, http::Responder& to) {
    handle(request, to);
  });
}

ModelCall Gateway::ask(const Dialogue& dialogue, const Cancellation& cancellation) {
  return pass_on(write_call(*provider_, dialogue), {}, cancellation);
}

// The call is counted before its response ends, so that the client's next one finds it counted.
void Gateway::handle(const http::Request& request, http::Responder& responder) {
  const http::ResponseHandlers onward{
      .on_head =
          [&](const http::ResponseHead& head) {
            return responder.begin({.status = 200, .headers = downstream_headers(head.headers)});
          },
      .on_body = [&](std::string_view bytes) { return responder.write(bytes); }};
  const bool is_stranger =
      !options_.stand_in_key.empty() && presented_key(request) != options_.stand_in_key;
  ModelCall call = is_stranger
                       ? turn_away({.status = 401,
                                    .why = "proctor's gateway wants $PROCTOR_MODEL_KEY as the key"})
                       : pass_on(request, onward, responder.stopping());
  if (call.status == 200) {
    // A response that was cut upstream is cut here too.
    if (!call.fault || !call.reply.error.empty()) std::ignore = responder.end();
    return;
  }
  if (call.status == 0) call = error_of_our_own(*provider_->protocol, 502, call.fault.value_or(""));
  http::Headers headers = downstream_headers(call.error_headers);
  if (is_hopeless(call.status)) headers["x-should-retry"] = "false";
  std::ignore =
      responder.send_whole({.status = call.status, .headers = std::move(headers)}, call.error_body);
}

ModelCall Gateway::pass_on(const http::Request& request, const http::ResponseHandlers& onward,
                           const Cancellation& cancellation) {
  const Protocol& protocol = *provider_->protocol;
  const auto screened = screen_request(request, protocol, provider_->settings);
  if (!screened) return turn_away(screened.error());
  if (screened->only_counts) {
    return call_provider(*provider_, screened->request, onward, cancellation, patience_for_reply);
  }
  // Even a request that is turned away holds the results of the last calls.
  const int conversation =
      recorder_.note_request(screened->turns, provider_->credentials->secrets());
  if (options_.before_call && !options_.before_call()) {
    return turn_away(
        {.status = protocol.final_status(), .why = "the operator has stopped this turn"});
  }
  const Result<fs::path> voucher = log_.begin_call();
  if (std::optional<std::string> spent = voucher ? meter_.admit() : voucher.error().cause) {
    if (voucher) CallLog::withdraw(*voucher);
    if (options_.on_dead_end) options_.on_dead_end();
    return turn_away({.status = protocol.final_status(), .why = std::move(*spent)});
  }

  int attempts = 0;
  const auto attempt = [&] {
    ++attempts;
    return call_provider(*provider_, screened->request, onward, cancellation, patience_for_reply);
  };
  ModelCall call = rate_limits_.outlast(attempt, meter_.anything_served(), cancellation);
  std::optional<double> usd = meter_.settle(screened->model, call);
  // It was we who hung up, so the provider may yet charge for it.
  if (call.status == 0 &&
      (cancellation.cancelled() || call.seconds >= to_seconds(patience_for_reply)))
    usd.reset();
  last_call_failed_ = call.fault.has_value();
  if (call.fault) ++faults_;
  if (call.status == 200 && (!call.fault || call.reply.usage)) {
    recorder_.note_reply(conversation, call.reply, usd, call.seconds);
  }
  log(call, usd,
      {{"by", options_.caller},
       {"asked_for", screened->model},
       {"attempts", attempts},
       {"stripped", screened->stripped}},
      *voucher);
  // A client can do without the model of its side calls.
  const bool is_dead_end =
      call.fault && is_hopeless(call.status) && screened->model == provider_->model;
  if (is_dead_end && options_.on_dead_end) options_.on_dead_end();
  return call;
}

ModelCall Gateway::turn_away(const Rejection& rejection) {
  ModelCall call = error_of_our_own(*provider_->protocol, rejection.status, rejection.why);
  if (++turned_away_ <= most_rejections_logged) {
    log(call, 0, {{"by", options_.caller}, {"turned_away", rejection.why}});
  }
  return call;
}

// Clients retry for minutes. That is worth it only once there is paid work to save, and never
// after a rate limit that the gateway could not outlast.
bool Gateway::is_hopeless(int status) const {
  if ((status >= 400 && status <= 404) || is_rate_limit(status)) return true;
  return (status == 0 || status >= 500) && !meter_.anything_served() &&
         faults_ >= faults_before_giving_up;
}

void Gateway::log(const ModelCall& call, std::optional<double> usd, Json line,
                  const fs::path& voucher) {
  line.update({{"ended", utc_now()},
               {"seconds", call.seconds},
               {"status", call.status},
               {"model", abridge(call.reply.model, 200)},
               {"stop_reason", abridge(call.reply.stop_reason, 100)},
               {"usage", call.reply.usage},
               {"usd", usd},
               {"fault", call.fault}});
  log_.end_call(voucher, redacted(json_line(line), provider_->credentials->secrets()) + "\n");
}

Metering Gateway::totals() const {
  Metering metering = meter_.totals();
  metering.waited = time_waited();
  if (auto fault = log_.fault()) metering.over_cap = std::move(fault);
  return metering;
}

Metering Gateway::finish(const Cancellation& cancellation) {
  server_.reset();
  Metering metering = totals();
  if (!last_call_failed_ || cancellation.cancelled()) return metering;
  if (const Result<fs::path> voucher = log_.begin_call(); !voucher) {
    metering.over_cap = voucher.error().cause;
  } else {
    const ModelCall probe = probe_provider(*provider_, cancellation);
    log(probe, meter_.pay_for(probe), {{"by", "gateway"}, {"asked_for", provider_->model}},
        *voucher);
    if (probe.fault) metering.provider_down = probe.fault;
  }
  return metering;
}

}  // namespace proctor
