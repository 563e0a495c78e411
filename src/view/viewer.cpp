#include "view/viewer.hpp"

#include <fmt/format.h>

#include "report/formats.hpp"
#include "report/statements.hpp"
#include "view/board.hpp"
#include "view/evidence.hpp"
#include "view/html.hpp"

namespace proctor {
namespace {

using PathParts = std::span<const std::string_view>;

bool is_path(PathParts path, std::initializer_list<std::string_view> parts) {
  return std::ranges::equal(path, parts);
}

// Another name is that of a site which has pointed itself at loopback. Any port will do, since a
// tunnel may change it.
bool is_loopback_name(const std::string& host) {
  const Result<http::Url> url = http::Url::parse("http://" + lower_case(host));
  return url && url->path.empty() &&
         (url->host == "127.0.0.1" || url->host == "localhost" || url->host == "::1");
}

http::ResponseHead viewer_head(int status, const std::string& type) {
  // The page has a policy of its own. Nothing else may run as one.
  const char* policy = type == "text/html" ? "frame-ancestors 'none'" : "sandbox";
  http::ResponseHead head{.status = status,
                          .headers = {{"content-type", type + "; charset=utf-8"},
                                      {"cache-control", "no-store"},
                                      {"content-security-policy", policy},
                                      {"cross-origin-resource-policy", "same-origin"},
                                      {"x-content-type-options", "nosniff"}}};
  if (status == 405) head.headers["allow"] = "GET";
  return head;
}

Result<> send_json(http::Responder& responder, const Json& json, int status = 200) {
  return responder.send_whole(viewer_head(status, "application/json"), json_line(json) + "\n");
}

Result<> send_refusal(http::Responder& responder, int status, std::string_view why) {
  return send_json(responder, {{"error", why}}, status);
}

Result<> send_not_found(http::Responder& responder) {
  return send_refusal(responder, 404, "there is nothing here; /runs lists what there is");
}

Json run_listing(const std::string& id, const std::string& name,
                 const std::vector<ViewSource>& sources) {
  Json plans = Json::array();
  for (const ViewSource& source : sources) {
    for (const RunDirectory& run : source.runs) {
      const Plan& plan = run.plan();
      Strings agents;
      for (const PlannedAgent& agent : plan.agents) agents.push_back(agent.name);
      plans.push_back({{"plan_digest", run.plan_digest()},
                       {"title", title_of_tasks(plan.tasks)},
                       {"created", plan.created},
                       {"operator", plan.operator_name},
                       {"agents", agents}});
    }
  }
  return {{"id", id}, {"name", name}, {"plans", plans}};
}

Json trial_listing(const ViewState& state, const Results& results) {
  Json listing{{"trials", Json::array()}, {"damaged", damage_json(state)}};
  for (const TrialResult& row : results.trials) {
    listing["trials"].push_back(trial_json(results, row));
  }
  return listing;
}

// `path` is a position in the list, and may go on to the first byte and the one after the last.
Result<> send_evidence(const std::vector<EvidenceFile>& files, PathParts path,
                       http::Responder& responder) {
  std::vector<std::size_t> numbers;
  for (const std::string_view part : path) {
    const std::int64_t number = parse_integer(part).value_or(-1);
    if (number < 0) return send_not_found(responder);
    numbers.push_back(static_cast<std::size_t>(number));
  }
  if (numbers.size() == 1) numbers.insert(numbers.end(), {0, SIZE_MAX});
  if (numbers.size() != 3 || numbers[0] >= files.size()) return send_not_found(responder);
  TRY(responder.begin(viewer_head(200, "text/plain")));
  TRY(files[numbers[0]].contents.stream(
      numbers[1], numbers[2], [&](std::string_view bytes) { return responder.write(bytes); }));
  return responder.end();
}

Result<> answer_for_trial(const ViewState& state, std::string_view address, PathParts path,
                          http::Responder& responder) {
  const auto row = std::ranges::find(state.results.trials, path[0], [](const TrialResult& one) {
    return trial_id(one.run, one.slot);
  });
  if (row == state.results.trials.end()) return send_not_found(responder);
  const std::vector<EvidenceFile> files = evidence_files(state, *row);
  if (path.size() == 1) {
    const auto href = [&](std::size_t position) { return fmt::format("{}/{}", address, position); };
    return send_json(responder, trial_document(state, *row, files, usual_allowance(), href));
  }
  if (is_path(path.subspan(1), {"replay"})) {
    return send_json(responder, replay_document(files, usual_allowance()));
  }
  return send_evidence(files, path.subspan(1), responder);
}

// What is under page/ is the page's own, and changes with it.
Result<> answer_for_run(LiveResults& live, std::string_view address, PathParts path,
                        http::Responder& responder) {
  // The page keeps itself up to date by asking for the revision.
  const bool may_lag = path[0] == "page" && !is_path(path, {"page", "revision"});
  const LiveResults::State now = may_lag ? live.at_hand() : live.now();
  if (!now) {
    const Error& error = now.error();
    return send_refusal(responder, 409,
                        fmt::format("{}: {}", error.place.file.string(), error.cause));
  }
  const ViewState& state = **now;
  if (is_path(path, {"ranking"})) {
    return send_json(responder, ranking_json(live.with_commands(state)));
  }
  if (is_path(path, {"trials"})) {
    return send_json(responder, trial_listing(state, live.with_commands(state)));
  }
  if (is_path(path, {"page", "revision"})) return send_json(responder, state.revision);
  if (is_path(path, {"page", "scorecards"})) {
    return send_json(responder, scorecards_document(state));
  }
  if (is_path(path, {"page", "board"})) {
    Json board = board_document(state, state.results);
    board["revision"] = state.revision;
    return send_json(responder, board);
  }
  if (path.size() > 2 && is_path(path.first(2), {"page", "trials"})) {
    return answer_for_trial(state, address, path.subspan(2), responder);
  }
  return send_not_found(responder);
}

}  // namespace

Result<std::unique_ptr<Viewer>> Viewer::open(const ViewRequest& request) {
  const About about = TRY(read_about(request.about));
  const std::vector<ViewSource> sources = TRY(open_sources(request.sources));
  auto viewer = std::make_unique<Viewer>();
  const auto offer = [&](const std::string& id, const std::string& name,
                         const std::vector<ViewSource>& some) -> Result<> {
    viewer->results_.try_emplace(id, some, TRY(scorecards_to_show(some, request.scorecard)));
    viewer->runs_.push_back(run_listing(id, name, some));
    return {};
  };
  if (sources.size() > 1) TRY(offer("all", "All, merged", sources));
  for (const ViewSource& source : sources) TRY(offer(source.id, source.name, {source}));
  Json context = page_context("served", about.whole, request.by);
  context["runs"] = viewer->runs_;
  viewer->page_ = page_html("proctor", context);
  return viewer;
}

void Viewer::read_ahead() { std::ignore = results_.at(text_member(runs_.at(0), "id")).at_hand(); }

void Viewer::answer(const http::Request& request, http::Responder& responder) {
  // It fails only if the browser has left.
  std::ignore = route(request, responder);
}

Result<> Viewer::route(const http::Request& request, http::Responder& responder) {
  if (!is_loopback_name(http::header(request.headers, "host"))) {
    return send_refusal(responder, 403, "the viewer answers only as 127.0.0.1 or localhost");
  }
  if (request.method != "GET") return send_refusal(responder, 405, "the viewer only reads");
  if (request.path() == "/") return responder.send_whole(viewer_head(200, "text/html"), page_);
  if (request.path() == "/runs") return send_json(responder, {{"runs", runs_}});
  const std::vector<std::string_view> path = split(request.path(), '/');
  if (path.size() < 4 || !request.path().starts_with("/runs/")) return send_not_found(responder);
  const auto live = results_.find(path[2]);
  if (live == results_.end()) return send_not_found(responder);
  return answer_for_run(live->second, request.path(), PathParts(path).subspan(3), responder);
}

}  // namespace proctor
