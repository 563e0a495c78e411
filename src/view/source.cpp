#include "view/source.hpp"

#include <fmt/format.h>

#include "task/scorecard_reader.hpp"
#include "terms/run_marker.hpp"

namespace proctor {
namespace {

Result<ViewSource> open_source(const fs::path& path) {
  ViewSource source{.path = path, .name = real_path(path).filename()};
  const fs::path file = path / manifest_file;
  if (is_run_directory(path) || !is_file(file)) {
    source.runs.push_back(TRY(RunDirectory::open(path)));
    return source;
  }
  Manifest manifest = TRY(manifest_from(TRY(read_json_file(file)), file));
  if (manifest.format > bundle_format) {
    return bad_input({.file = file}, "a later proctor wrote this release", "upgrade proctor");
  }
  for (std::size_t i = 0; i < std::max<std::size_t>(manifest.plans.size(), 1); ++i) {
    const fs::path run = real_path(path) / bundled_run_folder(i);
    if (real_path(run) != run) {
      return bad_input({.file = run}, "this is a link", "put the run itself in its place");
    }
    source.runs.push_back(TRY(RunDirectory::open(path / bundled_run_folder(i))));
  }
  source.release = std::move(manifest);
  return source;
}

Result<std::vector<Scorecard>> own_scorecards(const ViewSource& source) {
  if (!source.release) return scorecards_of_packs({source.runs.at(0).inputs()});
  std::vector<Scorecard> cards;
  for (const std::string& name : source.release->scorecards) {
    const fs::path file = fs::path(name + ".toml").filename();
    cards.push_back(TRY(load_scorecard_file(source.path / "scorecards" / file)));
  }
  return cards;
}

}  // namespace

std::string ViewSource::created() const {
  std::string latest;
  for (const RunDirectory& run : runs) latest = std::max(latest, run.plan().created);
  return latest;
}

Result<std::vector<ViewSource>> open_sources(const std::vector<fs::path>& paths) {
  std::vector<ViewSource> sources;
  for (const fs::path& path : paths) {
    if (std::ranges::count(paths, real_path(path), real_path) > 1) {
      return bad_input({.file = path}, "this is given twice", "name each run once");
    }
    ViewSource source = TRY(open_source(path));
    const std::string start = source.runs.at(0).plan_digest().substr(0, 12);
    source.id = start;
    for (int number = 2; std::ranges::count(sources, source.id, &ViewSource::id) > 0; ++number) {
      source.id = fmt::format("{}-{}", start, number);
    }
    sources.push_back(std::move(source));
  }
  return sources;
}

Result<std::vector<Scorecard>> scorecards_to_show(const std::vector<ViewSource>& sources,
                                                  const std::string& named) {
  std::vector<Scorecard> cards;
  for (const ViewSource& source : sources) {
    for (Scorecard& card : TRY(own_scorecards(source))) {
      if (std::ranges::count(cards, card.name, &Scorecard::name) > 0) continue;
      cards.push_back(std::move(card));
    }
  }
  if (named.empty() && !cards.empty()) return cards;
  const Scorecard first = TRY(find_scorecard(named.empty() ? "points" : named, cards));
  std::erase_if(cards, [&](const Scorecard& card) { return card.name == first.name; });
  cards.insert(cards.begin(), first);
  return cards;
}

Result<> expect_nothing_disclosed(const std::vector<ViewSource>& sources) {
  for (const ViewSource& plain : sources) {
    if (plain.release) continue;
    for (const PlannedTask& task : plain.runs.at(0).plan().tasks) {
      const auto keeper = std::ranges::find_if(sources, [&](const ViewSource& source) {
        return source.release && source.release->withheld.has_any_of(task.id);
      });
      if (keeper == sources.end()) continue;
      return bad_input({.file = plain.path},
                       fmt::format("this run would show {}, which the release {} withholds",
                                   task.id, keeper->path.string()),
                       "release this run with --withhold too, and name that release in its place");
    }
  }
  return {};
}

}  // namespace proctor
