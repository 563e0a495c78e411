#pragma once

#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/output_folder.hpp"

// What every import writes: a pack of native tasks, and an account of each task.
namespace proctor {

// How a native task differs from the one that it was made from.
struct Conversion {
  Strings stricter;  // where proctor fails work that the original would pass
  Strings notes;     // whatever else was changed or left out
  std::map<std::string, std::int64_t> counts;
};

struct ImportedTask {
  std::string id;
  std::optional<std::string> refusal;  // why there is no task
  Conversion conversion;
};

struct ImportAccount {
  fs::path pack;  // empty if every task was refused
  std::vector<ImportedTask> tasks;
};

// The pack appears whole, or not at all.
class ImportedPack {
 public:
  // Writes one task in a folder. Bad input refuses that task alone.
  using Converter = std::function<Result<Conversion>(const fs::path& folder)>;

  static Result<ImportedPack> begin(const fs::path& output);

  // A task that proctor cannot read back is refused too.
  Result<> add(const std::string& id, const Converter& convert);
  // `settings` become pack.toml.
  Result<ImportAccount> finish(Json settings);

 private:
  explicit ImportedPack(OutputFolder output) : output_(std::move(output)) {}

  OutputFolder output_;
  std::vector<ImportedTask> tasks_;
};

Json import_json(const ImportAccount& account);
std::string import_text(const ImportAccount& account);

}  // namespace proctor
