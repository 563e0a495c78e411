#pragma once

#include "http/server.hpp"
#include "view/live_results.hpp"
#include "view/request.hpp"

namespace proctor {

// Answers for the page and the JSON API of docs/viewer.md. It only reads.
class Viewer {
 public:
  static Result<std::unique_ptr<Viewer>> open(const ViewRequest& request);

  // Safe to call from several threads.
  void answer(const http::Request& request, http::Responder& responder);
  // Reads what the page will ask for first.
  void read_ahead();

 private:
  Result<> route(const http::Request& request, http::Responder& responder);

  std::string page_;
  Json runs_;  // the first is what the page opens with
  std::map<std::string, LiveResults, std::less<>> results_;  // by id
};

}  // namespace proctor
