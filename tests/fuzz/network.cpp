// What decides where a connection may go: lists of hosts, ranges of addresses, and proxy settings.
// Nothing here opens a socket.
#include "terms/network.hpp"

#include <algorithm>

#include "fuzzing.hpp"
#include "http/addresses.hpp"
#include "http/operator_proxy.hpp"

namespace proctor {
namespace {

void host_rules(std::string_view text) {
  const auto [written, name] = halves(text);
  const auto rule = HostRule::parse(written);
  if (!rule) return;
  const int port = rule->port.value_or(443);
  REQUIRE(port >= 1 && port <= 65535);
  REQUIRE(!rule->host.empty() && rule->host == lower_case(rule->host));
  REQUIRE(rule->text().find_first_of(" \r\n/@") == std::string::npos);
  const auto again = HostRule::parse(rule->text());
  REQUIRE(again && again->host == rule->host && again->port == rule->port);

  const bool is_wild = rule->host.starts_with("*.");
  const std::string domain = rule->host.substr(is_wild ? 2 : 0);
  REQUIRE(rule->covers(domain, port) == !is_wild && rule->covers("a." + domain, port) == is_wild);
  REQUIRE(!rule->covers("a" + domain, port));
  if (!rule->covers(name, port)) return;
  REQUIRE(name == domain || name.ends_with("." + domain));
  REQUIRE(rule->covers(name, port + 1) == !rule->port);
}

void ranges(std::string_view text) {
  const auto [address, range] = halves(text);
  REQUIRE(!http::is_public(address) || !http::is_loopback(address));
  if (http::is_in_range(address, "0.0.0.0/0")) {
    REQUIRE(http::is_in_range(address, address + "/32"));
    // An IPv4 address does not become public by being wrapped.
    REQUIRE(!http::is_public("::ffff:" + address) && !http::is_public("64:ff9b::" + address));
  }
  if (!http::is_in_range(address, range)) return;
  const std::string network = range.substr(0, range.find('/'));
  const std::int64_t bits = parse_integer(range.substr(range.rfind('/') + 1)).value_or(-1);
  REQUIRE(bits >= 0 && bits <= (address.contains(':') ? 128 : 32));
  REQUIRE(http::is_in_range(network, fmt::format("{}/{}", address, bits)));
  REQUIRE(http::is_in_range(address, fmt::format("{}/{}", network, bits / 2)));
}

// Whatever the fuzzer was started with has no say.
Result<std::optional<http::OperatorProxy>> proxy_with(const std::string& proxy,
                                                      const std::string& exemptions,
                                                      const http::Url& target) {
  for (const char* name : {"HTTPS_PROXY", "ALL_PROXY", "all_proxy", "NO_PROXY"}) unsetenv(name);
  setenv("https_proxy", proxy.c_str(), 1);
  setenv("no_proxy", exemptions.c_str(), 1);
  return http::OperatorProxy::for_reaching(target);
}

void proxies(std::string_view text) {
  const auto target = http::Url::parse("https://models.example");
  REQUIRE(target);
  const auto found = proxy_with(std::string(text), "", *target);
  const std::optional<http::OperatorProxy> proxy = found.value_or(std::nullopt);
  if (!proxy) return;
  REQUIRE(!proxy->url.tls && !proxy->url.authority.contains('@'));
  for (const auto& [name, value] : proxy->credentials) {
    REQUIRE(value.starts_with("Basic ") && value.find_first_of("\r\n") == std::string::npos);
  }
}

void exemptions(std::string_view text) {
  const auto [list, host] = halves(text.substr(0, text.find('\0')));
  const auto target = http::Url::parse("https://" + host);
  if (!target) return;
  const auto is_direct = [&](const std::string& exempt) {
    const auto proxy = proxy_with("http://proxy.example:3128", exempt, *target);
    REQUIRE(proxy);
    return !proxy->has_value();
  };
  REQUIRE(is_direct("") == http::is_loopback(target->host));
  REQUIRE(is_direct(list + ",*"));
  // Each entry stands alone, in either case.
  const auto is_enough = [&](std::string_view entry) { return is_direct(lower_case(entry)); };
  REQUIRE(is_direct(list) == std::ranges::any_of(split(list, ','), is_enough));
}

}  // namespace

FUZZ_ONE_OF(host_rules, ranges, proxies, exemptions)

}  // namespace proctor
