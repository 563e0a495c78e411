#include "view/single_file.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "report/statements.hpp"
#include "view/board.hpp"
#include "view/evidence.hpp"
#include "view/html.hpp"

namespace proctor {
namespace {

// Small enough to send by mail. Trials' records come on top of it.
constexpr std::size_t room_for_evidence = 16 * mebibyte;

struct Fitting {
  Allowance allowance;
  std::size_t files_cut = 0;
};

// Cuts the longest files first, each to one size, until all fit.
Fitting fit_evidence(const ViewState& state) {
  const Allowance usual = usual_allowance();
  std::vector<std::pair<EvidenceFile::Kind, std::size_t>> sizes;
  for (const TrialResult& row : state.results.trials) {
    for (const EvidenceFile& file : evidence_files(state, row)) {
      if (file.name != "trial.json") sizes.emplace_back(file.kind, file.contents.size());
    }
  }
  for (std::size_t most = room_for_evidence;; most -= most / 8) {
    Fitting fitting{.allowance = {.text = std::min(most, usual.text),
                                  .log = std::min(most, usual.log),
                                  .trajectory = most}};
    std::size_t total = 0;
    for (const auto& [kind, size] : sizes) {
      total += std::min(size, fitting.allowance.of(kind));
      if (size > fitting.allowance.of(kind)) ++fitting.files_cut;
    }
    if (total <= room_for_evidence || most <= kibibyte) return fitting;
  }
}

}  // namespace

Result<SingleFile> single_file(const ViewRequest& request) {
  const About about = TRY(read_about(request.about));
  const std::vector<ViewSource> sources = TRY(open_sources(request.sources));
  TRY(expect_nothing_disclosed(sources));
  LiveResults live(sources, TRY(scorecards_to_show(sources, request.scorecard)));
  const std::shared_ptr<const ViewState> state = TRY(live.now());
  const Fitting fitting = fit_evidence(*state);

  Json context = page_context("file", about.whole, request.by);
  context["files_cut"] = fitting.files_cut;
  const std::string& headline = about.whole.headline;
  SingleFile file{.html = page_html(
                      headline.empty() ? title_of_tasks(state->results.tasks) : headline, context),
                  .notes = damage_notes(*state)};
  file.html += document_element("board", board_document(*state, live.with_commands(*state)));
  file.html += document_element("scorecards", scorecards_document(*state));
  for (const TrialResult& row : state->results.trials) {
    const std::string key = "trials/" + trial_id(row.run, row.slot);
    const std::vector<EvidenceFile> files = evidence_files(*state, row);
    file.html +=
        document_element(key, trial_document(*state, row, files, fitting.allowance,
                                             [](std::size_t /*position*/) { return Json(); }));
    file.html += document_element(key + "/replay", replay_document(files, fitting.allowance));
  }
  if (fitting.files_cut > 0) {
    file.notes.push_back(
        fmt::format("The page leaves out parts of {}, and says so. `proctor view` and --site leave "
                    "out nothing.",
                    counted(fitting.files_cut, "long file")));
  }
  return file;
}

}  // namespace proctor
