#include "release/tables.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "release/method_page.hpp"
#include "report/formats.hpp"
#include "report/results.hpp"
#include "report/scoreboard.hpp"
#include "task/scorecard_reader.hpp"

namespace proctor {
namespace {

fs::path scorecard_file(const std::string& name) {
  return fs::path("scorecards") / (name + ".toml");
}

Json task_manifest(const Results& results, const Withheld& withheld) {
  Json tasks = Json::array();
  for (const PlannedTask& task : results.tasks) {
    Json& row = tasks.emplace_back(task);
    row["withheld"] = withheld.part_of(task.id);
  }
  return tasks;
}

}  // namespace

Result<Tables> compute_tables(const fs::path& bundle, const Manifest& manifest) {
  std::vector<RunDirectory> runs;
  runs.reserve(manifest.plans.size());
  for (std::size_t i = 0; i < manifest.plans.size(); ++i) {
    runs.push_back(TRY(RunDirectory::open(bundle / bundled_run_folder(i))));
  }
  const Results results = TRY(read_results(runs));
  Tables tables{
      .files = {{"README.md", method_page(runs, manifest)},
                {"tables/report.md", render_report(results, "md")},
                {"tables/report.json", render_report(results, "json")},
                {"tables/trials.csv", render_report(results, "csv")},
                {"tables/trials.jsonl", render_report(results, "jsonl")},
                {"tables/tasks.json", json_document(task_manifest(results, manifest.withheld))}},
      .main_table = render_report(results, "table")};
  for (const std::string& name : manifest.scorecards) {
    if (name.contains('/') || !is_plain_relative(name)) {
      return bad_input({.file = manifest_file}, "a scorecard's name is a path", "release it again");
    }
    const Scorecard card = TRY(load_scorecard_file(bundle / scorecard_file(name)));
    const Scoreboard board = score_results(card, results);
    tables.files[fmt::format("tables/scorecard-{}.md", name)] =
        markdown_text(scoreboard_page(board));
    tables.files[fmt::format("tables/scorecard-{}.json", name)] =
        json_document(scoreboard_json(board));
  }
  return tables;
}

Result<Strings> bundle_scorecards(const std::vector<RunDirectory>& runs, const Strings& names,
                                  const fs::path& bundle) {
  std::vector<fs::path> packs;
  packs.reserve(runs.size());
  for (const RunDirectory& run : runs) packs.push_back(run.inputs());
  const std::vector<Scorecard> own = TRY(scorecards_of_packs(packs));
  std::vector<Scorecard> cards = own;
  for (const std::string& name : names) cards.push_back(TRY(find_scorecard(name, own)));

  std::map<std::string, std::string> texts;
  for (const Scorecard& card : cards) {
    Json settings = scorecard_settings(card);
    settings["format"] = 1;
    const std::string text = toml_text(settings);
    if (texts.try_emplace(file_name_for(card.name), text).first->second != text) {
      return bad_input({}, fmt::format("two scorecards are called \"{}\"", card.name),
                       "rename one's file");
    }
  }
  Strings written;
  for (const auto& [name, text] : texts) {
    TRY(make_folders(bundle / "scorecards"));
    TRY(write_file(bundle / scorecard_file(name), text));
    written.push_back(name);
  }
  return written;
}

}  // namespace proctor
