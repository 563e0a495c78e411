#include "http/operator_proxy.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <openssl/evp.h>

#include "base/files.hpp"
#include "base/process.hpp"

namespace proctor::http {
namespace {

std::optional<std::string> proxy_variable(const std::string& name) {
  const std::optional<std::string> lower = host_variable(lower_case(name));
  return lower ? lower : host_variable(name);
}

bool is_exempt(const Url& target) {
  const std::string host = lower_case(target.host);
  const std::string list = lower_case(proxy_variable("NO_PROXY").value_or(""));
  return std::ranges::any_of(split(list, ','), [&](std::string_view entry) {
    entry = trim(entry);
    if (entry == "*" || is_in_range(host, entry)) return true;
    entry.remove_prefix(std::min(entry.find_first_not_of("*."), entry.size()));
    const std::string dotted = "." + std::string(entry);
    return !entry.empty() && (("." + host).ends_with(dotted) ||
                              fmt::format(".{}:{}", host, target.port).ends_with(dotted));
  });
}

std::string base64(const std::string& bytes) {
  std::string text(((bytes.size() + 2) / 3 * 4) + 1, '\0');
  text.resize(static_cast<std::size_t>(EVP_EncodeBlock(
      reinterpret_cast<unsigned char*>(text.data()),
      reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()))));
  return text;
}

Result<OperatorProxy> parse_proxy(std::string_view text) {
  if (text.starts_with("http://")) text.remove_prefix(7);
  OperatorProxy proxy;
  const bool is_plain = !text.contains("://");
  if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
    proxy.credentials["proxy-authorization"] =
        "Basic " + base64(percent_decoded(text.substr(0, at)));
    text.remove_prefix(at + 1);
  }
  Result<Url> url = Url::parse(fmt::format("http://{}", text));
  if (!is_plain || !url) {
    return failure("the proxy that your variables name is not of a kind that proctor can use",
                   "set HTTPS_PROXY to http://HOST:PORT, or http://USER:PASSWORD@HOST:PORT");
  }
  proxy.url = std::move(*url);
  return proxy;
}

}  // namespace

bool OperatorProxy::is_set() {
  return proxy_variable("HTTPS_PROXY") || proxy_variable("HTTP_PROXY") ||
         proxy_variable("ALL_PROXY");
}

Result<std::optional<OperatorProxy>> OperatorProxy::for_reaching(const Url& target) {
  std::optional<std::string> text = proxy_variable(target.tls ? "HTTPS_PROXY" : "HTTP_PROXY");
  if (!text) text = proxy_variable("ALL_PROXY");
  if (!text || is_exempt(target)) return std::nullopt;
  Result<OperatorProxy> proxy = parse_proxy(*text);
  if (is_loopback(target.host) && !(proxy && is_loopback(proxy->url.host))) return std::nullopt;
  return TRY(std::move(proxy));
}

Result<Connection> OperatorProxy::tunnel_to(const Url& target, const Cancellation& cancellation,
                                            Duration patience) const {
  Result<Connection> connection = Connection::open(url, cancellation, patience);
  if (!connection) return Failure(connection.error().while_doing("your proxy"));
  Headers headers = credentials;
  headers["host"] = target.host_and_port();
  TRY(connection->write(head_text(fmt::format("CONNECT {} HTTP/1.1", headers["host"]), headers)));

  // Byte by byte, since what follows the head is the target's.
  std::string head;
  while (!head.ends_with("\r\n\r\n") && head.size() < 16 * kibibyte) {
    if (!TRY(connection->read_into(head, 1))) break;
  }
  const std::string_view status_line = trim(split(head, '\n').front());
  const auto words = split(status_line, ' ');
  if (words.size() > 1 && words[1].starts_with('2')) return connection;
  return failure(fmt::format("your proxy did not connect to {}: {}", headers["host"],
                             head.empty() ? "it hung up" : abridge(status_line, 200)));
}

}  // namespace proctor::http
