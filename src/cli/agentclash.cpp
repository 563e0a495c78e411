#include <CLI/CLI.hpp>

#include "base/files.hpp"
#include "cli/formats.hpp"
#include "cli/output.hpp"
#include "formats/agentclash_import.hpp"
#include "formats/agentclash_ranking.hpp"
#include "formats/agentclash_scorecard.hpp"
#include "report/results.hpp"
#include "task/scorecard_reader.hpp"

namespace proctor::cli {
namespace {

struct ChallengePackImport {
  fs::path file;
  fs::path output;
};

struct RankingExport {
  fs::path run;
  fs::path output;  // empty for stdout
  std::string scorecard;
  std::string sort_by;
};

Result<Exit> import_agentclash(const ChallengePackImport& options, const Session& session) {
  return conclude_import(TRY(agentclash::import_pack(options.file, options.output)), session);
}

Result<Scorecard> scorecard_for_ranking(const RunDirectory& run, std::string name) {
  const std::vector<Scorecard> own = TRY(scorecards_of_packs({run.inputs()}));
  if (!name.empty()) return find_scorecard(name, own);
  name = agentclash::scorecard_name;
  if (std::ranges::count(own, name + "-2", &Scorecard::name) > 0) {
    return bad_input({.file = run.path()}, "this run has the scorecards of several challenge packs",
                     "choose one with --scorecard, or run each pack on its own");
  }
  return find_scorecard(std::ranges::count(own, name, &Scorecard::name) > 0 ? name : "composite",
                        own);
}

Result<Exit> export_agentclash(const RankingExport& options, const Session& session) {
  TRY(expect_new_file(options.output));
  const RunDirectory run = TRY(RunDirectory::open(options.run));
  const Results results = TRY(read_results(run, Trajectories::skip));
  const Scoreboard board =
      score_results(TRY(scorecard_for_ranking(run, options.scorecard)), results);
  const Json ranking = TRY(agentclash::ranking_document(results, board, options.sort_by));
  if (!options.output.empty()) {
    TRY(make_folders(real_path(options.output).parent_path()));
    TRY(write_file_atomically(options.output, json_document(ranking)));
  }
  if (options.output.empty() || session.json) TRY(print(json_document(ranking)));
  if (ranking["state"] == "ready") return Exit::done;
  say("There is no ranking yet: " + text_member(ranking, "message") + "\n");
  return Exit::unfinished;
}

}  // namespace

Action describe_import_agentclash(CLI::App& app) {
  auto [options, action] = with_options(import_agentclash);
  app.add_option("file", options->file, "A challenge pack's YAML file")->required();
  add_new_folder(app, options->output);
  return action;
}

Action describe_export_agentclash(CLI::App& app) {
  auto [options, action] = with_options(export_agentclash);
  app.add_option("run", options->run, "A run directory")->required();
  app.add_option("-o,--output", options->output, "A new file (default: stdout)")->type_name("FILE");
  app.add_option("--scorecard", options->scorecard,
                 "What to score by (default: an imported pack's own, else composite)");
  app.add_option("--sort-by", options->sort_by,
                 "A dimension, or composite (default: correctness, then reliability)");
  return action;
}

}  // namespace proctor::cli
