#include "record/shards.hpp"

#include <set>

#include <fmt/format.h>

#include "base/folders.hpp"
#include "terms/run_marker.hpp"

namespace proctor {
namespace {

std::string shards_in_words(Strings numbers, int count) {
  const std::string last = std::move(numbers.back());
  numbers.pop_back();
  if (numbers.empty()) return fmt::format("shard {} of {} is missing", last, count);
  return fmt::format("shards {} and {} of {} are missing", join(numbers, ", "), last, count);
}

Result<std::vector<RunDirectory>> shards_within(const fs::path& folder) {
  std::vector<RunDirectory> shards;
  if (is_run_directory(folder)) return shards;
  for (const Entry& entry : list_folder(folder).value_or(std::vector<Entry>())) {
    if (!is_run_directory(folder / entry.path)) continue;
    RunDirectory run = TRY(RunDirectory::open(folder / entry.path));
    // A folder of whole runs, such as runs/, is not to be merged by accident.
    if (!run.plan().shard) return std::vector<RunDirectory>();
    shards.push_back(std::move(run));
  }
  return shards;
}

}  // namespace

Strings missing_shards(const std::vector<const Plan*>& plans) {
  std::map<std::pair<std::string, int>, std::set<int>> present;
  for (const Plan* plan : plans) {
    if (const auto& shard = plan->shard) present[{shard->whole, shard->count}].insert(shard->index);
  }
  Strings phrases;
  for (const auto& [split_plan, indexes] : present) {
    const auto& [whole, count] = split_plan;
    Strings absent;
    for (int index = 1; index <= count; ++index) {
      if (!indexes.contains(index)) absent.push_back(std::to_string(index));
    }
    if (absent.empty()) continue;
    phrases.push_back(shards_in_words(std::move(absent), count));
    if (present.size() > 1) phrases.back() += " from the split plan " + whole.substr(0, 12);
  }
  return phrases;
}

Strings missing_shards(const std::vector<RunDirectory>& runs) {
  std::vector<const Plan*> plans;
  plans.reserve(runs.size());
  for (const RunDirectory& run : runs) plans.push_back(&run.plan());
  return missing_shards(plans);
}

Result<std::vector<RunDirectory>> open_runs_or_shards(const std::vector<fs::path>& paths) {
  std::vector<RunDirectory> runs;
  for (const fs::path& path : paths) {
    std::vector<RunDirectory> shards = TRY(shards_within(path));
    if (shards.empty()) runs.push_back(TRY(RunDirectory::open(path)));
    std::ranges::move(shards, std::back_inserter(runs));
  }
  return runs;
}

}  // namespace proctor
