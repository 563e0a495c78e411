#include "model/provider.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "model/redactor.hpp"
#include "model/reply_reader.hpp"

namespace proctor {
namespace {

constexpr std::size_t longest_error_body = mebibyte;

// 404 is a model or an address that does not exist, which no agent can help either. Two vendors
// answer 400 for a bad key or an empty account.
bool blames_provider(int status, std::string_view error) {
  if (status == 400) {
    return error.contains("API key not valid") || error.contains("API key expired") ||
           error.contains("credit balance is too low");
  }
  return status / 100 == 3 || (status >= 401 && status <= 404) || status == 429 || status >= 500;
}

std::optional<std::string> fault_in(const ModelCall& call, const Result<>& exchanged) {
  const Reply& reply = call.reply;
  if (call.status == 0) return exchanged.error().cause;
  if (reply.stop == Reply::Stop::refusal) return std::nullopt;
  if (blames_provider(call.status, reply.error)) {
    return fmt::format("HTTP {}{}{}", call.status, reply.error.empty() ? "" : ": ",
                       abridge(reply.error, 300));
  }
  if (call.status != 200 || reply.ended) return std::nullopt;
  if (!reply.error.empty()) return abridge(reply.error, 300);
  return exchanged ? "the response is cut short, or is not a message" : exchanged.error().cause;
}

// A secret may have been spelt with escapes, or across events, which a stream's redactor cannot
// see.
void redact_reply(Reply& reply, const Strings& secrets) {
  for (std::string* text :
       {&reply.error, &reply.model, &reply.stop_reason, &reply.turn.text, &reply.turn.reasoning}) {
    *text = redacted(*text, secrets);
  }
  for (ToolCall& call : reply.turn.calls) {
    const std::string input = json_line(call.input);
    const std::string safe = redacted(input, secrets);
    if (safe != input) call.input = parse_json(safe).value_or(safe);
  }
}

ModelCall send_signed(const Provider& provider, const http::Request& request,
                      const http::ResponseHandlers& onward, const Cancellation& cancellation,
                      Duration patience) {
  const auto started = Clock::now();
  const Strings secrets = provider.credentials->secrets();
  ModelCall call;
  std::optional<ReplyReader> reader;
  Redactor redactor(secrets);
  bool client_left = false;
  const auto take_head = [&](http::ResponseHead head) -> Result<> {
    call.status = head.status;
    for (auto& [name, value] : head.headers) value = redacted(value, secrets);
    reader.emplace(*provider.protocol, head);
    if (call.status != 200) {
      call.error_headers = std::move(head.headers);
    } else if (onward.on_head) {
      client_left = !onward.on_head(head);
    }
    return {};
  };
  const auto take_bytes = [&](std::string_view bytes) -> Result<> {
    if (reader) reader->feed(bytes);
    if (call.status != 200) {
      call.error_body += bytes;
    } else if (onward.on_body && !client_left) {
      // If the client has left, the rest is still read, since the provider charges for it.
      client_left = !onward.on_body(bytes);
    }
    if (call.error_body.size() > longest_error_body) return failure("the error is too long");
    return {};
  };
  const Result<> exchanged = http::exchange(
      provider.endpoint, request,
      {.on_head = take_head,
       .on_body = [&](std::string_view bytes) { return take_bytes(redactor.feed(bytes)); }},
      cancellation, patience);
  std::ignore = take_bytes(redactor.finish());

  if (reader) call.reply = reader->finish();
  redact_reply(call.reply, secrets);
  call.fault = fault_in(call, exchanged);
  call.seconds = seconds_since(started);
  return call;
}

}  // namespace

Result<Provider> Provider::open(const ModelSettings& settings) {
  Provider provider{
      .model = settings.name, .settings = settings, .protocol = &protocol_named(settings.protocol)};
  provider.endpoint.url = TRY(http::Url::parse(settings.upstream));
  if (provider.endpoint.url.tls) provider.endpoint.trust = TRY(http::Trust::load(settings.ca_file));
  provider.credentials = TRY(Credentials::obtain(settings));
  return provider;
}

http::Request write_call(const Provider& provider, const Dialogue& dialogue) {
  Json body = provider.protocol->write_request(provider.model, dialogue);
  // A probe must stay small, whatever the operator asks of real calls.
  if (!dialogue.most_output_tokens) body.merge_patch(provider.settings.parameters);
  return {.method = "POST",
          .target = provider.protocol->call_path(provider.model),
          .headers = {{"content-type", "application/json"}},
          .body = json_line(body)};
}

ModelCall call_provider(const Provider& provider, const http::Request& request,
                        const http::ResponseHandlers& onward, const Cancellation& cancellation,
                        Duration patience) {
  int edition = 0;
  const auto send = [&] {
    http::Request signed_request = request;
    edition = provider.credentials->sign(signed_request, *provider.protocol);
    return send_signed(provider, signed_request, onward, cancellation, patience);
  };
  ModelCall call = send();
  if (call.status != 401) return call;
  const Result<bool> renewed = provider.credentials->renew(edition, cancellation);
  if (!renewed) {
    call.fault = fmt::format("{}; then {}", call.fault.value_or("HTTP 401"),
                             redacted(renewed.error().cause, provider.credentials->secrets()));
  }
  return renewed.value_or(false) ? send() : call;
}

ModelCall probe_provider(const Provider& provider, const Cancellation& cancellation) {
  // The fewest tokens that every protocol allows.
  const Dialogue hello{.turns = {{.text = "Hello"}}, .most_output_tokens = 16};
  return call_provider(provider, write_call(provider, hello), {}, cancellation,
                       std::chrono::seconds(30));
}

}  // namespace proctor
