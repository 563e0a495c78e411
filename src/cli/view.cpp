#include "cli/view.hpp"

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "cli/output.hpp"
#include "view/single_file.hpp"
#include "view/site.hpp"
#include "view/viewer.hpp"

namespace proctor::cli {
namespace {

// The same port each time keeps links working.
Result<http::Listener> listen_for_viewer(std::optional<int> port) {
  constexpr int usual_port = 7420;
  Result<http::Listener> listener = http::listen_on_loopback(port.value_or(usual_port));
  if (listener) return listener;
  if (!port) return http::listen_on_loopback(0);
  return bad_input({}, listener.error().cause, "choose another with --port, or 0 for any");
}

ViewRequest view_request_of(const ReportOptions& options) {
  return {.sources = options.runs,
          .scorecard = options.scorecard,
          .by = options.by,
          .about = options.about};
}

void say_notes(const Strings& notes) {
  for (const std::string& note : notes) say(printable(note) + "\n");
}

}  // namespace

Result<Exit> view(const ViewOptions& options, const Session& session) {
  const std::unique_ptr<Viewer> viewer = TRY(Viewer::open(options.request));
  http::Listener listener = TRY(listen_for_viewer(options.port));
  const std::string url = fmt::format("http://127.0.0.1:{}", listener.port);
  TRY(print((session.json ? json_line({{"url", url}}) : url) + "\n"));
  say("Open that in a browser. Ctrl-C stops the viewer.\n");

  const http::Server server(std::move(listener.socket),
                            [&](const http::Request& request, http::Responder& responder) {
                              viewer->answer(request, responder);
                            });
  viewer->read_ahead();
  while (!session.cancellation.wait_for(std::chrono::hours(1))) {
  }
  return Exit::done;
}

Result<Exit> report_html(const ReportOptions& options) {
  const SingleFile file = TRY(single_file(view_request_of(options)));
  TRY(print(file.html));
  say_notes(file.notes);
  return Exit::done;
}

Result<Exit> report_site(const ReportOptions& options, const Session& session) {
  const WrittenSite site =
      TRY(write_site(view_request_of(options), options.site, session.cancellation));
  say_notes(site.notes);
  const std::string hub = options.site / "index.html";
  TRY(print(session.json ? json_document({{"site", options.site.string()}, {"pages", site.pages}})
                         : fmt::format("Wrote {}, with {}\n", printable(hub),
                                       counted(site.pages.size(), "page"))));
  return Exit::done;
}

}  // namespace proctor::cli
