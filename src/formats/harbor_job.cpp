#include "formats/harbor_job.hpp"

#include <fmt/format.h>

#include "atif/atif.hpp"
#include "base/files.hpp"
#include "base/folders.hpp"
#include "formats/harbor_job_results.hpp"
#include "formats/output_folder.hpp"
#include "record/trajectory.hpp"
#include "report/results.hpp"
#include "report/verdict_text.hpp"

namespace proctor {
namespace {

constexpr std::size_t largest_job_file = 512 * mebibyte;

// A run may be a stranger's, so no link in it is followed.
Result<bool> copy_into_job(const fs::path& from, const fs::path& to) {
  const std::optional<std::string> bytes = read_untrusted_file(from, largest_job_file);
  if (bytes) TRY(write_file(to, *bytes));
  return bytes.has_value();
}

Result<> add_trajectory_to_job(const fs::path& work, const fs::path& folder, ExportedJob& job) {
  const std::optional<std::string> text =
      read_untrusted_file(work / trajectory_file, largest_job_file);
  if (!text) return {};
  const Strings problems = atif::problems_in(*text);
  if (problems.empty()) {
    ++job.trajectories;
    return write_file(folder / "agent" / trajectory_file, *text);
  }
  job.notes.push_back(fmt::format(
      "the trajectory of {} is not valid ATIF, and is kept as agent/trajectory.invalid.txt: {}",
      folder.filename().string(), problems.front()));
  return write_file(folder / "agent/trajectory.invalid.txt", *text);
}

Result<> add_artifacts_to_job(const fs::path& work, const fs::path& folder) {
  Json manifest = Json::array();
  for (const std::string name : {"patch.diff", "answer.txt"}) {
    if (!TRY(copy_into_job(work / name, folder / "artifacts" / name))) continue;
    manifest.push_back({{"source", name},
                        {"destination", "artifacts/" + name},
                        {"type", "file"},
                        {"status", "ok"}});
  }
  return write_file(folder / "artifacts/manifest.json", json_document(manifest));
}

Result<> add_trial_to_job(const RunDirectory& run, const TrialResult& row, const Json& result,
                          const fs::path& folder, ExportedJob& job) {
  for (const char* part : {"agent", "verifier", "artifacts"}) TRY(make_folders(folder / part));
  TRY(write_file(folder / "config.json", json_document(result["config"])));
  TRY(write_file(folder / "result.json", json_document(result)));
  if (result.contains("exception_info"))
    TRY(write_file(folder / "exception.txt", row.trial.detail + "\n"));
  const Json& rewards = member(member(result, "verifier_result"), "rewards");
  if (rewards.size() == 1 && rewards.contains("reward")) {
    TRY(write_file(folder / "verifier/reward.txt", json_document(rewards["reward"])));
  } else if (!rewards.empty()) {
    TRY(write_file(folder / "verifier/reward.json", json_document(rewards)));
  }
  TRY(write_file(folder / "verifier/test-stdout.txt", verdict_text(row.trial)));
  TRY(write_file(folder / "verifier/proctor-trial.json", json_document(row.trial)));

  const fs::path work = run.path() / row.work_folder();
  for (const fs::path& source : std::set{work, run.path() / row.folder}) {
    for (const Entry& entry : TRY(list_folder(source))) {
      if (!entry.path.ends_with(".log") && entry.path != "prompt.md") continue;
      const char* part = entry.path.starts_with("check.") ? "verifier" : "agent";
      TRY(copy_into_job(source / entry.path, folder / part / entry.path));
    }
  }
  TRY(add_trajectory_to_job(work, folder, job));
  return add_artifacts_to_job(work, folder);
}

Strings notes_on_job(const Results& results) {
  Strings notes;
  const auto voids = static_cast<std::size_t>(std::ranges::count_if(
      results.trials, [](const TrialResult& row) { return !row.trial.counts(); }));
  if (voids > 0) {
    notes.push_back(
        fmt::format("{}: each has an exception and no reward, and is left out of the mean",
                    counted(voids, "void trial")));
  }
  if (!results.awaited.empty())
    notes.push_back(
        fmt::format("{} had not ended", counted(results.awaited.size(), "planned trial")));
  if (std::ranges::any_of(results.trials,
                          [](const TrialResult& row) { return !row.earlier.empty(); }))
    notes.emplace_back("only the last attempt at each trial is written");
  return notes;
}

}  // namespace

Result<ExportedJob> export_harbor_job(const RunDirectory& run, const fs::path& output) {
  TRY(RunDirectory::expect_free(output));
  const Results results = TRY(read_results(run, Trajectories::skip));
  const fs::path place = real_path(output);
  OutputFolder folder = TRY(OutputFolder::begin(output));
  ExportedJob job{
      .folder = output, .trials = results.trials.size(), .notes = notes_on_job(results)};
  std::vector<Json> trials;
  for (const TrialResult& row : results.trials) {
    const Json& result = trials.emplace_back(harbor_trial_result(results, row, place));
    TRY(add_trial_to_job(run, row, result, folder.draft() / text_member(result, "trial_name"),
                         job));
  }
  TRY(write_file(folder.draft() / "config.json", json_document(harbor_job_config(results, place))));
  TRY(write_file(folder.draft() / "result.json",
                 json_document(harbor_job_result(results, trials))));
  TRY(folder.finish());
  return job;
}

}  // namespace proctor
