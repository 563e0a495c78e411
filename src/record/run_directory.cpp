#include "record/run_directory.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/folders.hpp"
#include "base/parallel.hpp"
#include "record/additions.hpp"
#include "record/strikes.hpp"
#include "terms/run_marker.hpp"

namespace proctor {
namespace {

// It becomes plan.json, so a folder that still has it has no work in it.
constexpr const char* plan_draft = "plan.draft";
constexpr std::array written_before_the_plan{"inputs", "trials", "plan.sha256"};

bool has_unlocked_plan(const fs::path& path) {
  if (!is_file(path / plan_draft)) return false;
  const Result<std::vector<Entry>> entries = list_folder(path);
  return entries && std::ranges::all_of(*entries, [](const Entry& entry) {
           return entry.path == plan_draft ||
                  std::ranges::count(written_before_the_plan, entry.path) > 0;
         });
}

Result<> clear_unlocked_plan(const fs::path& path) {
  for (const char* name : written_before_the_plan) TRY(remove_path(path / name));
  return {};
}

template <typename Record>
Result<Record> read_record(const fs::path& file) {
  const Result<Json> json = read_json_file(file);
  if (!json) {
    return bad_input({.file = file}, "this file is damaged: " + json.error().cause,
                     "restore it from a copy");
  }
  if (const std::int64_t format = integer_member(*json, "format"); format > record_format) {
    return bad_input(
        {.file = file},
        fmt::format("this proctor reads formats up to {}, not {}", record_format, format),
        "upgrade proctor");
  }
  return from_stored_json<Record>(*json, file);
}

Result<> sync_folder(const fs::path& folder) {
  std::vector<fs::path> paths{folder};
  TRY(walk_folder(folder, [&](const Entry& entry) -> Result<bool> {
    if (entry.type != Entry::Type::link) paths.push_back(folder / entry.path);
    return true;
  }));
  // A disk takes many flushes at once in little more time than one.
  const WorkSlots flushes(16);
  TRY(flushes.map<bool>(paths.size(), [&paths](std::size_t i) -> Result<bool> {
    TRY(sync_path(paths[i]));
    return true;
  }));
  return {};
}

Failure taken(const fs::path& path) {
  return bad_input({.file = path}, "this folder is not empty", "choose a new folder with -o");
}

}  // namespace

Result<> RunDirectory::expect_free(const fs::path& path) {
  if (has_unlocked_plan(path)) return {};
  if (is_run_directory(path)) {
    return bad_input({.file = path}, "this folder holds another run",
                     fmt::format("choose a new folder with -o, or go on with `proctor resume {}`",
                                 shell_quote(path.string())));
  }
  fs::path nearest = real_path(path);
  std::error_code error;
  while (!fs::exists(nearest, error) && nearest.has_relative_path())
    nearest = nearest.parent_path();
  if (!is_folder(nearest) || access(nearest.c_str(), W_OK) != 0) {
    return bad_input({.file = nearest}, "this is not a folder that you may write to",
                     "choose another folder with -o");
  }
  if (is_folder(path) && !fs::is_empty(path, error)) return taken(path);
  return {};
}

Result<RunDirectory> RunDirectory::create(
    const fs::path& path, const Plan& plan,
    const std::function<Result<>(const fs::path&)>& write_inputs) {
  TRY(expect_free(path));
  TRY(make_folders(path));
  // Of two processes that want the folder, only one can lock this file.
  const fs::path draft = path / plan_draft;
  const UniqueFd claim = TRY(try_lock(draft));
  if (!claim) return taken(path);
  if (is_file(path / "plan.json")) {
    std::ignore = remove_path(draft);
    return taken(path);
  }

  Json document = plan;
  // A run is known by its plan's digest, and two alike may be planned within one second.
  document["nonce"] = random_hex(8);
  const std::string text = json_document(document);
  const Result<> written = [&]() -> Result<> {
    TRY(clear_unlocked_plan(path));
    // It marks the folder as a run, in case the inputs that are about to be copied lie above it.
    TRY(write_file(path / "plan.sha256", sha256(text) + "  plan.json\n"));
    TRY(write_inputs(path / "inputs"));
    TRY(write_file(draft, text));
    TRY(sync_folder(path));
    if (rename(draft.c_str(), (path / "plan.json").c_str()) != 0)
      return errno_failure("move", draft);
    return {};
  }();
  if (written) {
    TRY(sync_path(path));
    return open(path);
  }
  if (clear_unlocked_plan(path)) std::ignore = remove_path(draft);
  return Failure(written.error());
}

Result<RunDirectory> RunDirectory::open(const fs::path& path) {
  if (has_unlocked_plan(path)) {
    return bad_input({.file = path}, "this run's plan was never locked, so nothing of it has run",
                     "give the command that was to make it again");
  }
  if (!is_run_directory(path) || !is_file(path / "plan.json")) {
    return bad_input({.file = path}, "this is not a run: it lacks plan.json or plan.sha256",
                     "give the folder that `proctor run` made");
  }
  Plan plan = TRY(read_record<Plan>(path / "plan.json"));
  std::string digest = TRY(sha256_file(path / "plan.json"));
  if (!TRY(read_file(path / "plan.sha256")).starts_with(digest)) {
    return bad_input({.file = path / "plan.json"}, "the plan was changed after it was locked",
                     "restore it from a copy, or start a new run");
  }
  RunDirectory run(path, std::move(plan), std::move(digest));
  if (run.plan_.kind == "outside") run.plan_ = TRY(plan_with_additions(run));
  const std::vector<Amendment> amendments = TRY(read_amendments(run));
  for (const Amendment& amendment : amendments) {
    if (amendment.kind != strike_kind) continue;
    const Json& of = amendment.details;
    run.struck_.try_emplace({text_member(of, "task"), text_member(of, "agent"),
                             integer_member(of, "replicate"), integer_member(of, "attempt")},
                            text_member(of, "reason"));
  }
  return run;
}

Result<UniqueFd> RunDirectory::lock() const {
  UniqueFd lock = TRY(lock_patiently(path_ / "lock"));
  if (lock) return lock;
  return bad_input({.file = path_}, "another proctor is working on this run",
                   "wait for it to end; `proctor report` shows how far it is");
}

Result<TempFolder> RunDirectory::begin_attempt() const {
  return TempFolder::create(path_ / "unfinished");
}

fs::path RunDirectory::attempt_folder(const TrialSlot& slot, int attempt) const {
  return fs::path("trials") / file_name_for(plan_.tasks.at(slot.task).id) /
         file_name_for(plan_.agents.at(slot.agent).name) /
         fmt::format("{}.{}", slot.replicate, attempt);
}

Result<> RunDirectory::commit(const TrialSlot& slot, const Trial& trial, TempFolder& files) const {
  if (TRY(try_commit(slot, trial, files))) return {};
  return failure((path_ / attempt_folder(slot, trial.attempt)).string() +
                 " holds an attempt already");
}

Result<bool> RunDirectory::try_commit(const TrialSlot& slot, const Trial& trial,
                                      TempFolder& files) const {
  TRY(write_file(files.path() / "trial.json", json_document(trial)));
  TRY(sync_folder(files.path()));
  const fs::path folder = path_ / attempt_folder(slot, trial.attempt);
  if (!TRY(files.move_to(folder))) return false;
  TRY(sync_path(folder.parent_path()));
  return true;
}

Result<Trial> RunDirectory::stored_attempt(const TrialSlot& slot, int attempt) const {
  const fs::path file = path_ / attempt_folder(slot, attempt) / "trial.json";
  Result<Trial> stored = read_record<Trial>(file);
  if (!stored && stored.error().cause.starts_with("this file is damaged")) {
    stored.error().remedy +=
        "; or move its folder into the run's unfinished/, and `resume` runs that trial again";
  }
  Trial trial = TRY(std::move(stored));
  if (trial.task_digest != plan_.tasks.at(slot.task).digest ||
      trial.agent != plan_.agents.at(slot.agent).name || trial.replicate != slot.replicate) {
    return bad_input({.file = file}, "this is the record of another trial",
                     "move it out of the run");
  }
  return trial;
}

Result<std::vector<Trial>> RunDirectory::attempts(const TrialSlot& slot) const {
  std::vector<Trial> found;
  for (int attempt = 1; is_folder(path_ / attempt_folder(slot, attempt)); ++attempt) {
    Trial trial = TRY(stored_attempt(slot, attempt));
    const auto strike = struck_.find({trial.task, trial.agent, trial.replicate, attempt});
    if (strike != struck_.end()) trial.hold_against(Reason::invalid, strike->second);
    found.push_back(std::move(trial));
    if (found.back().counts()) break;
  }
  return found;
}

}  // namespace proctor
