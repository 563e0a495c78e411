#include "mine/ledger.hpp"

#include "author/pack_folder.hpp"
#include "base/files.hpp"
#include "base/folders.hpp"

namespace proctor {
namespace {

constexpr const char* draft_prefix = ".draft-";
constexpr const char* mined_record_name = "mined.json";

}  // namespace

PROCTOR_JSON_FIELDS(PromptFlag, kind, message)
PROCTOR_JSON_FIELDS(PromptRecord, origin, source, digest, flags)
PROCTOR_JSON_FIELDS(SetAsideTest, test, why)
PROCTOR_JSON_FIELDS(MinedTask, id, kind, commit, date, subject, language, folder, runner, failing,
                    passing, set_aside, warnings, symptoms, prompt)

void to_json(Json& json, const DroppedCommit& commit) {
  const DropExplanation& why = explain(commit.drop.reason);
  json = {
      {"id", commit.id},           {"commit", commit.commit},      {"date", commit.date},
      {"subject", commit.subject}, {"reason", why.name},           {"cause", why.cause},
      {"remedy", why.remedy},      {"detail", commit.drop.detail}, {"settings", commit.settings}};
}

Result<Ledger> Ledger::open(const fs::path& pack) {
  TRY(ensure_pack(pack, "Tasks mined from a repository's history"));
  TRY(make_folders(own_folder(pack) / "dropped"));
  UniqueFd lock = TRY(lock_patiently(own_folder(pack) / "lock"));
  if (!lock) {
    return bad_input({.file = pack}, "another `mine` is writing to this pack",
                     "wait for it, or give another -o");
  }
  TRY(write_file(own_folder(pack) / ".gitignore", "*\n"));
  for (const Entry& entry : TRY(list_folder(pack))) {
    if (entry.path.starts_with(draft_prefix)) TRY(remove_path(pack / entry.path));
  }
  return Ledger(real_path(pack), std::move(lock));
}

fs::path Ledger::draft_folder(const std::string& id) const { return pack_ / (draft_prefix + id); }

fs::path Ledger::drop_file(const std::string& id) const {
  return own_folder(pack_) / "dropped" / (id + ".json");
}

Result<std::optional<MinedTask>> Ledger::find_task(const std::string& id) const {
  if (!is_folder(task_folder(id))) return std::nullopt;
  const fs::path file = task_folder(id) / mined_record_name;
  if (!is_file(file)) {
    return bad_input({.file = task_folder(id)}, "`mine` has no record of this folder",
                     "move it away, and the task will be made again");
  }
  return TRY(from_stored_json<MinedTask>(TRY(read_json_file(file)), file));
}

std::optional<DroppedCommit> Ledger::find_drop(const std::string& id) const {
  const Json stored = read_json_file(drop_file(id)).value_or(Json());
  const std::optional<Drop::Reason> reason = drop_reason_named(text_member(stored, "reason"));
  if (!reason) return std::nullopt;
  return DroppedCommit{.id = id,
                       .commit = text_member(stored, "commit"),
                       .date = text_member(stored, "date"),
                       .subject = text_member(stored, "subject"),
                       .drop = {.reason = *reason, .detail = text_member(stored, "detail")},
                       .settings = text_member(stored, "settings")};
}

Result<> Ledger::add(const MinedTask& task) const {
  const fs::path draft = draft_folder(task.id);
  TRY(write_file_atomically(draft / mined_record_name, json_document(task)));
  if (rename(draft.c_str(), task_folder(task.id).c_str()) != 0) return errno_failure("move", draft);
  return remove_path(drop_file(task.id));
}

Result<> Ledger::update(const MinedTask& task) const {
  return write_file_atomically(task_folder(task.id) / mined_record_name, json_document(task));
}

Result<> Ledger::add(const DroppedCommit& commit) const {
  return write_file_atomically(drop_file(commit.id), json_document(commit));
}

}  // namespace proctor
