#include "http/connection.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include "base/files.hpp"

namespace proctor::http {
namespace {

constexpr auto patience_to_connect = std::chrono::seconds(20);

std::string tls_complaint() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  return reason != nullptr ? reason : "the connection was closed";
}

}  // namespace

Result<Trust> Trust::load(const fs::path& ca_file) {
  Trust trust;
  trust.context_.reset(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  SSL_CTX* context = trust.context_.get();
  if (context == nullptr) return failure("cannot set up TLS: " + tls_complaint());
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  // HTTP's own framing shows whether a response was cut short.
  SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF);
  SSL_CTX_set_default_verify_paths(context);
  if (ca_file.empty()) return trust;
  // OpenSSL reads no UTF-16, so it is given a copy.
  const UniqueFd copy = TRY(memory_file(TRY(read_text_file(ca_file))));
  if (SSL_CTX_load_verify_file(context, fmt::format("/proc/self/fd/{}", copy.get()).c_str()) != 1) {
    return bad_input({.file = ca_file}, "cannot read certificates from this file",
                     "give `ca_file` a file in PEM form");
  }
  return trust;
}

Connection::Connection(UniqueFd socket, const Cancellation& cancellation, Duration patience)
    : socket_(std::move(socket)),
      tls_(nullptr, SSL_free),
      cancellation_(&cancellation),
      patience_(patience) {
  const int on = 1;
  setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  fcntl(socket_.get(), F_SETFL, O_NONBLOCK);
}

Result<Connection> Connection::open(const std::vector<Address>& addresses,
                                    const Cancellation& cancellation, Duration patience) {
  Error last_error;
  for (const Address& address : addresses) {
    Connection connection(
        UniqueFd(socket(address.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0)), cancellation,
        std::min<Duration>(patience, patience_to_connect));
    const Result<> ready = connection.connect_to(address);
    connection.patience_ = patience;
    if (ready) return connection;
    last_error = ready.error();
  }
  return Failure(last_error);
}

Result<Connection> Connection::open(const Url& url, const Cancellation& cancellation,
                                    Duration patience) {
  Result<Connection> connection = open(TRY(look_up(url.host, url.port)), cancellation, patience);
  if (!connection) return Failure(connection.error().while_doing(url.authority));
  return connection;
}

Result<> Connection::connect_to(const Address& address) {
  const auto* generic = reinterpret_cast<const sockaddr*>(&address.storage);
  if (connect(socket_.get(), generic, address.length) == 0) return {};
  if (errno != EINPROGRESS) return errno_failure("connect");
  TRY(wait_until(POLLOUT));
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket_.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  errno = error;
  if (error != 0) return errno_failure("connect");
  return {};
}

Result<> Connection::start_tls(const Url& url, const Trust& trust) {
  tls_.reset(SSL_new(trust.context_.get()));
  if (!tls_ || SSL_set_fd(tls_.get(), socket_.get()) != 1) return failure("cannot set up TLS");
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls_.get()), url.host.c_str()) != 1) {
    if (SSL_set1_host(tls_.get(), url.host.c_str()) != 1) return failure("cannot set up TLS");
    SSL_set_tlsext_host_name(tls_.get(), url.host.c_str());
  }
  const Duration usual =
      std::exchange(patience_, std::min<Duration>(patience_, patience_to_connect));
  Result<> shaken = shake_hands();
  patience_ = usual;
  return shaken;
}

Result<> Connection::shake_hands() {
  for (;;) {
    ERR_clear_error();
    const int outcome = SSL_connect(tls_.get());
    if (outcome == 1) return {};
    if (const long doubt = SSL_get_verify_result(tls_.get()); doubt != X509_V_OK) {
      return failure(
          fmt::format("its certificate is not trusted: {}", X509_verify_cert_error_string(doubt)));
    }
    if (!TRY(wait_to_retry(outcome, POLLIN))) return failure("the connection was closed");
  }
}

Result<> Connection::wait_until(int events) {
  const Deadline deadline = Clock::now() + patience_;
  std::array<pollfd, 2> watched{{{.fd = socket_.get(), .events = static_cast<short>(events)},
                                 {.fd = cancellation_->fd(), .events = POLLIN}}};
  const auto ready =
      TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), poll_timeout(deadline)));
  if (watched[1].revents != 0) return interrupted();
  if (ready > 0) return {};
  return failure("no answer in " + describe_seconds(to_seconds(patience_)));
}

Result<bool> Connection::wait_to_retry(long outcome, int events) {
  if (tls_) {
    const int error = SSL_get_error(tls_.get(), static_cast<int>(outcome));
    if (error == SSL_ERROR_ZERO_RETURN) return false;
    if (error != SSL_ERROR_WANT_READ && error != SSL_ERROR_WANT_WRITE) {
      return failure("TLS failed: " + tls_complaint());
    }
    events = error == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
  } else if (outcome == 0) {
    return false;
  } else if (errno != EAGAIN && errno != EINTR) {
    return errno_failure("use the connection");
  }
  TRY(wait_until(events));
  return true;
}

Result<bool> Connection::read_into(std::string& buffer, std::size_t most) {
  std::array<char, 16 * kibibyte> piece;
  most = std::min(most, piece.size());
  for (;;) {
    if (cancellation_->cancelled()) return interrupted();
    ERR_clear_error();
    const long count = tls_ ? SSL_read(tls_.get(), piece.data(), static_cast<int>(most))
                            : recv(socket_.get(), piece.data(), most, 0);
    if (count > 0) {
      buffer.append(piece.data(), static_cast<std::size_t>(count));
      return true;
    }
    if (!TRY(wait_to_retry(count, POLLIN))) return false;
  }
}

Result<> Connection::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), mebibyte);
    ERR_clear_error();
    const long count = tls_ ? SSL_write(tls_.get(), bytes.data(), static_cast<int>(size))
                            : send(socket_.get(), bytes.data(), size, MSG_NOSIGNAL);
    if (count > 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (!TRY(wait_to_retry(count, POLLOUT))) {
      return failure("the connection was closed");
    }
  }
  return {};
}

void Connection::relay(Connection& other) {
  const std::array sides{this, &other};
  std::array<pollfd, 3> watched{{{.fd = socket_.get(), .events = POLLIN},
                                 {.fd = other.socket_.get(), .events = POLLIN},
                                 {.fd = cancellation_->fd(), .events = POLLIN}}};
  while (watched[0].fd >= 0 || watched[1].fd >= 0) {
    poll(watched.data(), watched.size(), -1);
    if (watched[2].revents != 0) return;
    for (std::size_t from = 0; from < sides.size(); ++from) {
      if (watched.at(from).revents == 0) continue;
      Connection& to = *sides.at(1 - from);
      std::string piece;
      const Result<bool> more = sides.at(from)->read_into(piece);
      if (!more || !to.write(piece)) return;
      if (*more) continue;
      shutdown(to.socket_.get(), SHUT_WR);
      watched.at(from).fd = -1;
    }
  }
}

}  // namespace proctor::http
