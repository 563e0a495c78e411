#include "model/credentials.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "model/call_timer.hpp"
#include "model/redactor.hpp"

namespace proctor {
namespace {

constexpr auto patience_for_key = std::chrono::minutes(1);
constexpr std::size_t longest_key = 16 * kibibyte;

bool fits_a_header(std::string_view text) {
  return text.size() <= longest_key &&
         std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c > '~'; });
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text) {
    const bool is_plain =
        std::isalnum(c) != 0 || std::string_view("-._~").contains(static_cast<char>(c));
    encoded += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return encoded;
}

Result<std::string> secret_variable(const std::string& name, const Place& place,
                                    std::string_view what) {
  std::string value(trim(host_variable(name).value_or("")));
  const std::string remedy = fmt::format("export {}=<the {}>", name, what);
  if (value.empty()) {
    return bad_input(place, fmt::format("the {} is missing: {} is not set", what, name), remedy);
  }
  if (!fits_a_header(value)) {
    return bad_input(place, fmt::format("{} holds a character that no {} has", name, what), remedy);
  }
  return value;
}

Result<std::string> run_key_command(const ModelSettings& settings,
                                    const Cancellation& cancellation) {
  const auto refuse = [&](const std::string& cause) {
    return bad_input(settings.key_place, "`key_command` " + cause,
                     "make it print the key alone, on one line, with no question asked");
  };
  const CallTimer timer(cancellation, [end = Clock::now() + patience_for_key] { return end; });
  std::string output;
  const Sink keep = [&output](std::string_view piece) {
    if (output.size() <= longest_key) output += piece;
  };
  const Invocation shell{.program = "/bin/sh",
                         .arguments = {"-c", settings.key_command},
                         .environment = host_variables()};
  const Result<ProgramResult> ran =
      run_program(shell, {.output = keep, .cancellation = &timer.cancellation()});
  if (!ran) return refuse(timer.cancellation().cancelled() ? "did not end" : ran.error().cause);
  std::string key(trim(output));
  if (ran->status != 0) {
    const std::string said = abridge(last_lines(redacted(ran->errors, {key}), 3), 300);
    return refuse(
        fmt::format("exited with status {}{}{}", ran->status, said.empty() ? "" : ": ", said));
  }
  if (key.empty()) return refuse("printed nothing");
  if (!fits_a_header(key)) return refuse("printed more than a key");
  return key;
}

Strings names_used_by(const ModelSettings& settings) {
  Strings names;
  for (const Variables* templates : {&settings.headers, &settings.query}) {
    for (const auto& [name, text] : *templates) {
      std::ranges::copy(names_in_template(text), std::back_inserter(names));
    }
  }
  return names;
}

}  // namespace

Result<std::shared_ptr<Credentials>> Credentials::obtain(const ModelSettings& settings) {
  auto credentials = std::make_shared<Credentials>();
  credentials->settings_ = settings;
  std::string key;
  if (!settings.key_env.empty())
    key = TRY(secret_variable(settings.key_env, settings.key_place, "key"));
  if (!settings.key_command.empty()) key = TRY(run_key_command(settings, Cancellation()));
  credentials->hold("KEY", key);
  for (const std::string& name : names_used_by(settings)) {
    if (name != "KEY") credentials->hold(name, TRY(secret_variable(name, settings.place, "value")));
  }
  return credentials;
}

void Credentials::hold(const std::string& name, const std::string& value) {
  values_[name] = value;
  const std::string quoted = json_line(value);
  const std::string escaped = quoted.substr(1, quoted.size() - 2);
  for (const std::string& spelling :
       {value, escaped, replace_all(escaped, "/", "\\/"), percent_encoded(value)}) {
    if (std::ranges::count(secrets_, spelling) == 0) secrets_.push_back(spelling);
  }
}

std::string Credentials::fill(std::string_view text) const {
  std::string filled(text);
  for (const std::string& name : names_in_template(text)) {
    filled = replace_all(filled, fmt::format("${{{}}}", name), values_.at(name));
  }
  return filled;
}

int Credentials::sign(http::Request& request, const Protocol& protocol) const {
  const std::scoped_lock lock(mutex_);
  const bool operator_places_key = std::ranges::count(names_used_by(settings_), "KEY") > 0;
  protocol.sign(request.headers, operator_places_key ? "" : values_.at("KEY"));
  for (const auto& [name, text] : settings_.headers) request.headers[name] = fill(text);
  for (const auto& [name, text] : settings_.query) {
    request.target += fmt::format("{}{}={}", request.target.contains('?') ? '&' : '?',
                                  percent_encoded(name), percent_encoded(fill(text)));
  }
  return edition_;
}

Result<bool> Credentials::renew(int edition, const Cancellation& cancellation) {
  if (settings_.key_command.empty()) return false;
  // Calls that were refused together share one renewal. Only its holder changes the edition.
  const std::scoped_lock renewal(renewing_);
  if (edition != edition_) return true;
  const std::string key = TRY(run_key_command(settings_, cancellation));
  const std::scoped_lock lock(mutex_);
  if (key == values_.at("KEY")) return false;
  hold("KEY", key);
  ++edition_;
  return true;
}

Strings Credentials::secrets() const {
  const std::scoped_lock lock(mutex_);
  return secrets_;
}

}  // namespace proctor
