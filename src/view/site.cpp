#include "view/site.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "report/formats.hpp"
#include "view/feed.hpp"
#include "view/html.hpp"
#include "view/live_results.hpp"
#include "view/site_page.hpp"

namespace proctor {
namespace {

constexpr const char* site_marker = "results/written-by-proctor";

Result<> expect_room_for_site(const fs::path& folder, const std::vector<ViewSource>& sources) {
  const char* remedy = "choose another folder for --site";
  std::error_code error;
  if (fs::exists(folder, error) && !is_folder(folder)) {
    return bad_input({.file = folder}, "this is not a folder", remedy);
  }
  for (const ViewSource& source : sources) {
    const fs::path path = real_path(source.path);
    if (is_within(real_path(folder), path) || is_within(path, real_path(folder / "results"))) {
      return bad_input({.file = folder}, "the site would overlap " + source.path.string(), remedy);
    }
  }
  if (is_file(folder / site_marker)) return {};
  for (const char* name : {"index.html", "feed.xml", "results"}) {
    if (!fs::exists(folder / name, error)) continue;
    return bad_input({.file = folder / name}, "this is in the way, and proctor did not write it",
                     remedy);
  }
  return {};
}

std::string page_name(const ViewSource& source, const std::vector<ViewSource>& sources) {
  const bool is_shared = std::ranges::count(sources, source.name, &ViewSource::name) > 1;
  return file_name_for(is_shared ? fmt::format("{}-{}", source.name, source.id) : source.name);
}

FeedItem feed_item(const ViewSource& source, const SitePage& page, const OwnWords& words,
                   const std::string& path) {
  Digest id;
  id.field(path);
  for (const RunDirectory& run : source.runs) id.field(run.plan_digest());
  FeedItem item{.title = page.title,
                .path = path,
                .id = "urn:proctor:" + id.hex(),
                .time = source.created(),
                .paragraphs = {words.text, text_member(member(page.report, "lead"), "statement")}};
  for (const Json& agent : member(page.report, "agents")) {
    if (integer_member(agent, "attempted") == 0) continue;
    item.paragraphs.push_back(fmt::format(
        "{} passed {} of {} ({}).", text_member(agent, "agent"), integer_member(agent, "passed"),
        integer_member(agent, "attempted"), text_member(agent, "status")));
  }
  return item;
}

Json hub_entry(const ViewSource& source, const SitePage& page, const OwnWords& words,
               const std::string& path) {
  return {{"href", path},
          {"title", page.title},
          {"text", words.text},
          {"created", source.created()},
          {"release", source.release.has_value()},
          {"lead", member(page.report, "lead")},
          {"agents", member(page.report, "agents")}};
}

// None if the pages cannot be merged, as a run and its regrading cannot.
Json trends_across(const std::vector<ViewSource>& sources) {
  const auto state = LiveResults(sources, {}).now();
  return state ? ranking_json((*state)->results).at("trends") : Json::object();
}

// The old pages go as a whole, so that nothing stays of one that is no longer named.
Result<> put_site_in_place(const fs::path& draft, const fs::path& folder) {
  TRY(remove_path(folder / "results"));
  for (const char* name : {"results", "index.html", "feed.xml"}) {
    if (rename((draft / name).c_str(), (folder / name).c_str()) != 0) {
      return errno_failure("write", folder / name);
    }
  }
  return {};
}

}  // namespace

Result<WrittenSite> write_site(const ViewRequest& request, const fs::path& folder,
                               const Cancellation& cancellation) {
  About about = TRY(read_about(request.about));
  if (about.whole.headline.empty()) about.whole.headline = "Benchmark results";
  std::vector<ViewSource> sources = TRY(open_sources(request.sources));
  TRY(expect_nothing_disclosed(sources));
  TRY(expect_room_for_site(folder, sources));
  std::ranges::stable_sort(sources, std::greater(), &ViewSource::created);

  TRY(make_folders(folder));
  const TempFolder draft = TRY(TempFolder::create(folder));
  WrittenSite site;
  std::vector<FeedItem> items;
  Json context = page_context("hub", about.whole, request.by);
  for (const ViewSource& source : sources) {
    const fs::path place = fs::path("results") / page_name(source, sources);
    const OwnWords words = about.page_of(source.path);
    const SitePage page =
        TRY(write_site_page(source, words, request, draft.path() / place, cancellation));
    const std::string& path = site.pages.emplace_back(place / "index.html");
    items.push_back(feed_item(source, page, words, path));
    context["pages"].push_back(hub_entry(source, page, words, path));
    std::ranges::copy(page.notes, std::back_inserter(site.notes));
    if (source.release) continue;
    site.notes.push_back(source.path.string() +
                         " is not a release, so its page shows every reference solution and what "
                         "the hidden checks printed.");
  }
  context["trends"] = trends_across(sources);
  TRY(write_file(draft.path() / "index.html", page_html(about.whole.headline, context)));
  TRY(write_file(draft.path() / "feed.xml", rss_feed(about.whole, about.url, items)));
  TRY(write_file(draft.path() / site_marker, "`proctor report --site` replaces this folder.\n"));
  TRY(put_site_in_place(draft.path(), folder));
  if (about.url.empty()) {
    site.notes.emplace_back(
        "The feed's links are relative. Some readers need the site's `url`, in the --about file.");
  }
  return site;
}

}  // namespace proctor
