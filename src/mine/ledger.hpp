#pragma once

#include "base/fd.hpp"
#include "base/json.hpp"
#include "mine/drop.hpp"

// What mining found, as it is kept in the pack.
namespace proctor {

struct PromptFlag {
  std::string kind;  // "leak" or "thin"
  std::string message;
};

struct PromptRecord {
  std::string origin;  // "issue", "model", "message", "message+failures" or "edited"
  std::string source;  // the digest of the text, or the model's name
  std::string digest;  // of the text as it was written, by which an edit is known
  std::vector<PromptFlag> flags;
};

struct SetAsideTest {
  std::string test;
  std::string why;  // "flaky", "fails_with_fix", "skipped" or "slow"
};

struct MinedTask {
  std::string id;
  std::string kind;
  std::string commit;
  std::string date;
  std::string subject;
  std::string language;
  std::string folder;
  std::string runner;
  Strings failing;           // without the fix, every time
  std::int64_t passing = 0;  // with it
  std::vector<SetAsideTest> set_aside;
  Strings warnings;
  std::string symptoms;
  PromptRecord prompt;
};

struct DroppedCommit {
  std::string id;  // that its task would have had
  std::string commit;
  std::string date;
  std::string subject;
  Drop drop;
  std::string settings;  // a digest of the overrides under which it was tried
};

void to_json(Json& /*json*/, const MinedTask& /*task*/);
void to_json(Json& json, const DroppedCommit& commit);

// A pack that is being mined into. Each task and each drop is committed in one step, so a `mine`
// that is cut short loses only what was under way.
class Ledger {
 public:
  // Makes the pack if there is none, and keeps any other `mine` out of it.
  static Result<Ledger> open(const fs::path& pack);
  // Where a pack keeps what is no task.
  static fs::path own_folder(const fs::path& pack) { return pack / ".mine"; }

  [[nodiscard]] fs::path task_folder(const std::string& id) const { return pack_ / id; }
  // Beside the tasks, so that it has the pack's defaults; no verb takes it for one.
  [[nodiscard]] fs::path draft_folder(const std::string& id) const;

  [[nodiscard]] Result<std::optional<MinedTask>> find_task(const std::string& id) const;
  [[nodiscard]] std::optional<DroppedCommit> find_drop(const std::string& id) const;

  // Moves its draft into place.
  [[nodiscard]] Result<> add(const MinedTask& task) const;
  [[nodiscard]] Result<> update(const MinedTask& task) const;
  [[nodiscard]] Result<> add(const DroppedCommit& commit) const;

 private:
  Ledger(fs::path pack, UniqueFd lock) : pack_(std::move(pack)), lock_(std::move(lock)) {}
  [[nodiscard]] fs::path drop_file(const std::string& id) const;

  fs::path pack_;
  UniqueFd lock_;
};

}  // namespace proctor
