#include "http/parsing.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "base/files.hpp"
#include "base/text.hpp"

namespace proctor::http {
namespace {

namespace beast = boost::beast;

constexpr std::size_t largest_head = 64 * kibibyte;
constexpr std::size_t largest_request = 32 * mebibyte;
constexpr std::size_t largest_response = 256 * mebibyte;
constexpr int most_interim_heads = 1000;

// A server may send any number of these, such as "102 Processing", ahead of its response.
bool is_interim(int status) { return status / 100 == 1; }

template <bool is_request>
class Reader {
 public:
  // `unparsed` holds what was read and is not yet parsed, which may belong to the next message.
  Reader(Connection& connection, std::string& unparsed, std::size_t largest_body)
      : connection_(&connection), unparsed_(&unparsed) {
    parser_.header_limit(largest_head);
    parser_.body_limit(largest_body);
  }

  auto& parser() { return parser_; }

  // Parses one more part of the message, reading as much as that takes.
  Result<> advance() {
    for (;;) {
      beast::error_code error;
      if (!unparsed_->empty()) {
        unparsed_->erase(0, parser_.put(boost::asio::buffer(*unparsed_), error));
        if (!error) return {};
        if (error != beast::http::error::need_more) return failure("bad HTTP: " + error.message());
      }
      // Beast puts no bound of its own on a chunk's header or on trailers.
      if (unparsed_->size() > 2 * largest_head) return failure("bad HTTP: a line is too long");
      if (TRY(connection_->read_into(*unparsed_))) continue;
      if (parser_.is_header_done()) parser_.put_eof(error);
      if (parser_.is_done()) return {};
      return failure("the connection was closed in mid-message");
    }
  }

  Result<Headers> read_head() {
    while (!parser_.is_header_done()) TRY(advance());
    Headers headers;
    for (const auto& field : parser_.get()) {
      std::string& value = headers[lower_case(std::string(field.name_string()))];
      value += (value.empty() ? "" : ", ") + std::string(field.value());
    }
    return headers;
  }

 private:
  Connection* connection_;
  std::string* unparsed_;
  beast::http::parser<is_request, beast::http::string_body> parser_;
};

}  // namespace

Result<Request> read_request(Connection& connection) {
  std::string unparsed;
  Reader<true> reader(connection, unparsed, largest_request);
  auto& message = reader.parser().get();
  Request request;
  request.headers = TRY(reader.read_head());
  request.method = std::string(message.method_string());
  request.target = std::string(message.target());
  if (lower_case(header(request.headers, "expect")) == "100-continue") {
    TRY(connection.write("HTTP/1.1 100 Continue\r\n\r\n"));
  }
  while (!reader.parser().is_done()) TRY(reader.advance());
  request.body = std::move(message.body());
  return request;
}

Result<> read_response(Connection& connection, const ResponseHandlers& handlers) {
  std::string unparsed;
  for (int heads = 0; heads <= most_interim_heads; ++heads) {
    Reader<false> reader(connection, unparsed, largest_response);
    auto& message = reader.parser().get();
    ResponseHead head;
    head.headers = TRY(reader.read_head());
    head.status = static_cast<int>(message.result_int());
    if (is_interim(head.status)) continue;
    TRY(handlers.on_head(head));
    while (!reader.parser().is_done()) {
      TRY(reader.advance());
      if (!message.body().empty()) TRY(handlers.on_body(message.body()));
      message.body().clear();
    }
    return {};
  }
  return failure("bad HTTP: interim responses with no end");
}

}  // namespace proctor::http
