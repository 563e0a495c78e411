#include "view/site_page.hpp"

#include <fcntl.h>

#include <fmt/format.h>

#include "base/archive.hpp"
#include "base/files.hpp"
#include "base/glob.hpp"
#include "release/secrets.hpp"
#include "report/formats.hpp"
#include "report/statements.hpp"
#include "view/board.hpp"
#include "view/evidence.hpp"
#include "view/html.hpp"

namespace proctor {
namespace {

// A script, since a page that is opened from a disk may load one, and may not fetch.
Result<> write_document(const fs::path& page, const std::string& key, const Json& document) {
  return write_file(page / (key + ".js"), fmt::format("proctorDocument(\"{}\",{});\n", key,
                                                      json_line(json_line(document))));
}

Result<> copy_confined(const ConfinedFile& file, const fs::path& to) {
  const UniqueFd copy = TRY(open_file(to, O_WRONLY | O_CREAT | O_TRUNC));
  return file.stream(0, file.size(),
                     [&](std::string_view bytes) { return write_all(copy.get(), bytes, to); });
}

Result<> write_evidence(const ViewState& state, const TrialResult& row, const fs::path& page) {
  const std::string key = "trials/" + trial_id(row.run, row.slot);
  const std::vector<EvidenceFile> files = evidence_files(state, row);
  // As .txt, so that no server offers what an agent wrote as a page.
  const auto address = [&](std::size_t position) {
    return fmt::format("{}/{}.txt", key, file_name_for(files[position].name));
  };
  TRY(make_folders(page / key));
  for (std::size_t i = 0; i < files.size(); ++i) {
    TRY(copy_confined(files[i].contents, page / address(i)));
  }
  const Allowance allowance = usual_allowance();
  TRY(write_document(page, key, trial_document(state, row, files, allowance, address)));
  return write_document(page, key + "/replay", replay_document(files, allowance));
}

// Only what the manifest lists: a stray file, or a repository's history, may hold what is withheld.
Result<> pack_release(const fs::path& bundle, const Manifest& manifest, const fs::path& file) {
  const auto is_listed = [&](const Entry& entry) {
    const std::string name = listed_name(entry.path);
    if (entry.type != Entry::Type::folder) {
      return manifest.files.contains(name) || name == manifest_file || name == signature_file;
    }
    const auto next = manifest.files.lower_bound(name + "/");
    return (next != manifest.files.end() && next->first.starts_with(name + "/")) ||
           any_glob_matches({"runs/*/inputs/sources", "runs/*/inputs/sources/*"}, name);
  };
  const TempFolder copy = TRY(TempFolder::create(file.parent_path()));
  TRY(copy_folder(bundle, copy.path(), FileTimes::keep, is_listed));
  ArchiveWriter archive = TRY(ArchiveWriter::create(file, Compression::zstd));
  TRY(archive.add_folder(copy.path(), "release"));
  return archive.finish();
}

// Gives the name and size of each.
Result<Json> write_downloads(const ViewSource& source, const Results& results,
                             const fs::path& folder) {
  TRY(make_folders(folder));
  for (const char* name : {"report.md", "report.json", "trials.csv", "trials.jsonl"}) {
    TRY(write_file(folder / name, render_report(results, split(name, '.').back())));
  }
  if (source.release) {
    TRY(pack_release(source.path, *source.release, folder / "release.tar.zst"));
  } else if (const auto plan = ConfinedFile::open(source.path, "plan.json")) {
    TRY(copy_confined(*plan, folder / "plan.json"));
  }
  Json downloads = Json::array();
  for (const Entry& entry : TRY(list_folder(folder))) {
    downloads.push_back({{"name", entry.path}, {"size", entry.size}});
  }
  return downloads;
}

// A release was searched when it was written.
Result<> expect_no_secret(const ViewSource& source, const fs::path& page) {
  if (source.release) return {};
  SecretSearch secrets(source.runs, {});
  TRY(secrets.search(page, fs::path("results") / page.filename(),
                     SecretSearch::Depth::known_values));
  return secrets.expect_none_in(
      "the site", "revoke it, and name a release that withholds its task in the run's place");
}

}  // namespace

Result<SitePage> write_site_page(const ViewSource& source, const OwnWords& words,
                                 const ViewRequest& request, const fs::path& folder,
                                 const Cancellation& cancellation) {
  LiveResults live({source}, TRY(scorecards_to_show({source}, request.scorecard)));
  const std::shared_ptr<const ViewState> state = TRY(live.now());
  const Results results = live.with_commands(*state);
  Json context = page_context("site", words, request.by);
  context["downloads"] = TRY(write_downloads(source, results, folder / "downloads"));
  for (const TrialResult& row : state->results.trials) {
    if (cancellation.cancelled()) return interrupted();
    TRY(write_evidence(*state, row, folder));
  }
  TRY(write_document(folder, "scorecards", scorecards_document(*state)));
  Json board = board_document(*state, results);
  TRY(write_document(folder, "board", board));
  TRY(expect_no_secret(source, folder));

  SitePage page{.title = words.headline.empty()
                             ? fmt::format("{}: {}", source.name, title_of_tasks(results.tasks))
                             : words.headline,
                .report = std::move(board["report"]),
                .notes = damage_notes(*state)};
  TRY(write_file(folder / "index.html", page_html(page.title, context)));
  return page;
}

}  // namespace proctor
