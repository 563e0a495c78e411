#include "report/results.hpp"

#include <span>

#include "analysis/commands.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "record/provenance.hpp"
#include "record/strikes.hpp"
#include "record/trajectory.hpp"
#include "report/abridger.hpp"

namespace proctor {
namespace {

// No more records than this are held whole before they are abridged.
constexpr std::size_t trials_read_at_once = 256;

Result<TrialResult> result_of(const RunDirectory& run, const std::vector<Amendment>& amendments,
                              const TrialSlot& slot, std::vector<Trial> attempts) {
  TrialResult row{.slot = slot, .folder = run.attempt_folder(slot, attempts.back().attempt)};
  for (const Trial& attempt : attempts) {
    const Amendment* strike = strike_on(attempt, amendments);
    if (strike == nullptr) continue;
    const Trial stored = TRY(run.stored_attempt(slot, attempt.attempt));
    row.strikes.push_back({.attempt = attempt.attempt,
                           .was = stored.reason,
                           .reason = text_member(strike->details, "reason"),
                           .operator_name = text_member(strike->details, "operator"),
                           .at = strike->at});
  }
  row.trial = std::move(attempts.back());
  row.trial.provenance = provenance_of(row.trial, amendments);
  attempts.pop_back();
  row.earlier = std::move(attempts);
  for (const Amendment& amendment : amendments) {
    if (is_about(amendment, row.trial)) row.amendments.push_back(amendment);
  }
  return row;
}

// Those that have ended. On a few threads, so that the waits for a cold or distant disk overlap.
Result<std::vector<TrialResult>> read_trials(const RunDirectory& run,
                                             const std::vector<Amendment>& amendments,
                                             std::span<const TrialSlot> slots,
                                             Trajectories trajectories) {
  using Row = std::optional<TrialResult>;
  const WorkSlots readers(4);
  const auto read = [&](std::size_t i) -> Result<Row> {
    Row row = TRY(read_trial(run, amendments, slots[i]));
    if (row && trajectories == Trajectories::read) {
      row->commands = read_commands(run.path() / row->work_folder());
    }
    return row;
  };
  std::vector<Row> rows = TRY(readers.map<Row>(slots.size(), read));
  std::vector<TrialResult> ended;
  for (Row& row : rows) {
    if (row) ended.push_back(std::move(*row));
  }
  return ended;
}

Result<LoadedRun> load_run(const fs::path& path, Trajectories trajectories, Abridger* abridger) {
  // Afresh, since a trial may have been struck while the run was under way.
  const RunDirectory run = TRY(RunDirectory::open(path));
  LoadedRun loaded{.source = {.path = run.path(), .plan = run.plan(), .digest = run.plan_digest()}};
  loaded.source.amendments = TRY(read_amendments(run));
  const std::vector<TrialSlot> slots = trial_order(run.plan());
  loaded.trials.reserve(slots.size());
  for (std::span rest(slots); !rest.empty();) {
    const std::span batch = rest.first(std::min(rest.size(), trials_read_at_once));
    rest = rest.subspan(batch.size());
    auto rows = TRY(read_trials(run, loaded.source.amendments, batch, trajectories));
    for (TrialResult& row : rows) {
      if (abridger != nullptr) {
        abridger->abridge(row.trial);
        for (Trial& attempt : row.earlier) abridger->abridge(attempt);
      }
      loaded.trials.push_back(std::move(row));
    }
  }
  return loaded;
}

Result<Results> load_and_merge(const std::vector<RunDirectory>& runs, Trajectories trajectories,
                               Abridger* abridger) {
  std::vector<LoadedRun> loaded;
  loaded.reserve(runs.size());
  for (const RunDirectory& run : runs)
    loaded.push_back(TRY(load_run(run.path(), trajectories, abridger)));
  return merge_runs(std::move(loaded));
}

}  // namespace

// An agent shapes its trajectory, so one that cannot be read must not stop the report.
std::optional<CommandCounts> read_commands(const fs::path& folder) {
  const auto text = read_untrusted_file(folder / trajectory_file, 256 * mebibyte);
  if (!text) return std::nullopt;
  const Result<Json> trajectory = parse_json(*text);
  if (!trajectory) return std::nullopt;
  return count_commands(*trajectory);
}

Result<std::optional<TrialResult>> read_trial(const RunDirectory& run,
                                              const std::vector<Amendment>& amendments,
                                              const TrialSlot& slot) {
  std::vector<Trial> attempts = TRY(run.attempts(slot));
  if (attempts.empty()) return std::nullopt;
  return TRY(result_of(run, amendments, slot, std::move(attempts)));
}

Result<Results> read_results(const std::vector<RunDirectory>& runs, Trajectories trajectories) {
  return load_and_merge(runs, trajectories, nullptr);
}

Result<Results> read_abridged_results(const std::vector<RunDirectory>& runs,
                                      Trajectories trajectories) {
  Abridger abridger;
  Results results = TRY(load_and_merge(runs, trajectories, &abridger));
  results.is_abridged = true;
  return results;
}

Result<TrialResult> in_full(const Results& results, const TrialResult& row) {
  TrialResult whole = row;
  if (!results.is_abridged) return whole;
  const fs::path file = results.runs[row.run].path / row.folder / "trial.json";
  Trial stored = TRY(from_stored_json<Trial>(TRY(read_json_file(file)), file));
  // The rest was never taken out, and has the strikes and the merging in it.
  Trial& trial = whole.trial;
  trial.checks = std::move(stored.checks);
  trial.findings = std::move(stored.findings);
  trial.network = std::move(stored.network);
  trial.environment = std::move(stored.environment);
  trial.patch = std::move(stored.patch);
  trial.enforcement = std::move(stored.enforcement);
  return whole;
}

Result<Results> read_results(const RunDirectory& run, Trajectories trajectories) {
  return read_results(std::vector{run}, trajectories);
}

}  // namespace proctor
