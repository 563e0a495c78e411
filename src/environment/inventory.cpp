#include "environment/inventory.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "environment/system.hpp"

namespace proctor {
namespace {

// A cache may be in a folder that holds other things too.
constexpr std::array entry_kinds{"systems", "workspaces", "installs", "clients",
                                 "agents",  "expected",   "recipes",  "accounts"};

CacheEntry examine_entry(const std::string& kind, const fs::path& folder) {
  CacheEntry entry{.kind = kind, .name = folder.filename(), .folder = folder};
  struct stat status{};
  stat(folder.c_str(), &status);
  entry.unused_for = std::chrono::seconds(std::max<time_t>(time(nullptr) - status.st_mtime, 0));
  entry.description = kind == "systems" ? System::read(folder).value_or(System()).description
                                        : read_file(folder / "description").value_or("");
  // What cannot be read is not counted.
  std::ignore = walk_folder(folder, [&entry](const Entry& part) -> Result<bool> {
    entry.bytes += static_cast<std::int64_t>(part.size);
    return true;
  });
  return entry;
}

}  // namespace

Result<std::vector<CacheEntry>> list_cache(const Cache& cache) {
  std::vector<CacheEntry> entries;
  for (const char* kind : entry_kinds) {
    if (!is_folder(cache.root() / kind)) continue;
    const std::vector<Entry> found = TRY(list_folder(cache.root(), kind));
    for (const Entry& entry : found) {
      if (entry.type != Entry::Type::folder) continue;
      entries.push_back(examine_entry(kind, cache.root() / entry.path));
    }
  }
  return entries;
}

Result<std::vector<CacheEntry>> prune_cache(const Cache& cache, std::chrono::seconds unused_for) {
  const UniqueFd alone = TRY(cache.scratch().keep_others_out());
  if (!alone) {
    return failure("another proctor is using the cache", "prune it when that one has ended");
  }
  std::vector<CacheEntry> entries = TRY(list_cache(cache));
  std::erase_if(entries, [&](const CacheEntry& entry) { return entry.unused_for < unused_for; });
  for (const CacheEntry& entry : entries) {
    TRY(cache.discard(entry.folder));
    TRY(remove_path(entry.folder.string() + ".lock"));
  }
  return entries;
}

}  // namespace proctor
