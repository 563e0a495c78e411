#include "mine/miner.hpp"

#include <mutex>

#include <fmt/format.h>

#include "base/files.hpp"
#include "mine/patterns.hpp"
#include "mine/prospect.hpp"
#include "mine/restructuring.hpp"
#include "syntax/paths.hpp"

namespace proctor {
namespace {

constexpr std::size_t usual_limit = 20;
constexpr Duration usual_max_time = std::chrono::minutes(10);
// So many in a row show a wrong guess, or history too old to build.
constexpr int most_failed_set_ups = 8;

bool is_url(const std::string& repository) {
  return repository.find(':') < repository.find('/') && !is_folder(repository);
}

// "cart" for /src/cart, cart.git and git@host:shop/cart.git.
std::string project_name(const std::string& repository) {
  static const RE2 name(R"(([^/:]+?)(?:/?\.git)?/*$)");
  static const RE2 awkward(R"(^\.+|[^\w.-]+)");
  const std::string plain = with_matches_replaced(first_match(repository, name), awkward);
  return plain.empty() ? "task" : plain;
}

// Hands candidates to workers, and gathers what they find.
class Mining {
 public:
  Mining(const MineSite& site, const MineRequest& request, Candidates candidates, std::string name,
         Observer& observer)
      : site_(&site),
        request_(&request),
        candidates_(std::move(candidates)),
        name_(std::move(name)),
        observer_(&observer) {}

  Result<MineSummary> run() {
    const int workers = site_->machine.options().slots.value_or(std::min(processor_count(), 8));
    site_->machine.slots().for_each(static_cast<std::size_t>(workers),
                                    [this](std::size_t /*worker*/) {
                                      if (const Result<> worked = work(); !worked) {
                                        const std::scoped_lock lock(mutex_);
                                        if (!error_) error_ = worked.error();
                                      }
                                    });
    if (site_->machine.cancellation().cancelled()) return interrupted();
    if (error_) return Failure(*error_);
    for (auto& [place, task] : tasks_) summary_.tasks.push_back(std::move(task));
    for (auto& [place, commit] : dropped_) summary_.dropped.push_back(std::move(commit));
    summary_.commits_read = candidates_.commits_read();
    summary_.is_shallow = !site_->history.repository().shallow.empty();
    return std::move(summary_);
  }

 private:
  [[nodiscard]] bool names_commits() const { return !request_->filter.commits.empty(); }

  // Requires: the mutex is held. No more are begun than could be wanted, so the tasks are the
  // newest, however the workers race.
  [[nodiscard]] std::optional<MineSummary::End> reason_to_stop() const {
    using enum MineSummary::End;
    const bool is_usual = !names_commits();
    if ((is_usual || request_->limit) &&
        tasks_.size() + under_way_ >= request_->limit.value_or(usual_limit))
      return limit;
    if ((is_usual || request_->max_time) &&
        Clock::now() - started_ > request_->max_time.value_or(usual_max_time))
      return time;
    if (is_usual && failed_set_ups_ >= most_failed_set_ups) return failures;
    return std::nullopt;
  }

  Result<> work() {
    for (std::unique_lock lock(mutex_); !error_ && !site_->machine.cancellation().cancelled();) {
      const std::optional<MineSummary::End> end = reason_to_stop();
      summary_.end = end.value_or(MineSummary::End::history);
      const std::optional<CandidateCommit> candidate = end ? std::nullopt : TRY(candidates_.next());
      if (!candidate) break;
      const std::size_t place = candidates_.commits_read();
      ++under_way_;
      lock.unlock();
      const Result<> settled = settle(*candidate, place);
      lock.lock();
      --under_way_;
      TRY(settled);
    }
    return {};
  }

  [[nodiscard]] std::string id_of(const Commit& commit) const {
    const std::string id = name_ + "-" + commit.short_id();
    return site_->kind == TaskKind::fix ? id : fmt::format("{}-{}", id, name_of(site_->kind));
  }

  // An install may have failed for want of the network, and a tool may be there by now.
  [[nodiscard]] bool stands(const DroppedCommit& earlier) const {
    using enum Drop::Reason;
    return !request_->retry && !names_commits() && earlier.settings == site_->overrides.digest &&
           earlier.drop.reason != install_failed && earlier.drop.reason != missing_tool;
  }

  Result<> settle(const CandidateCommit& candidate, std::size_t place) {
    const Commit& commit = candidate.commit;
    const std::string id = id_of(commit);
    DroppedCommit entry{.id = id,
                        .commit = commit.id,
                        .date = commit.date,
                        .subject = commit.subject(),
                        .settings = site_->overrides.digest};
    std::optional<MinedTask> made = TRY(site_->ledger.find_task(id));
    const std::optional<DroppedCommit> earlier = site_->ledger.find_drop(id);
    if (!made && candidate.drop) return note(std::move(entry), *candidate.drop, place);
    if (!made && earlier && stands(*earlier)) return note(std::move(entry), earlier->drop, place);

    const OrDropped<Fix> fix = take_apart(site_->history, commit, site_->roles, site_->kind);
    if (made) {
      if (fix) TRY(revisit(*site_, *fix, *made));
      const std::scoped_lock lock(mutex_);
      ++summary_.kept;
      tasks_[place] = std::move(*made);
      return {};
    }
    // Any change to Rust might have been to its tests. One that was not is no candidate.
    if (!fix && fix.error().reason == Drop::Reason::no_tests && !names_commits()) return {};
    if (!fix) return note(std::move(entry), fix.error(), place);
    if (site_->kind == TaskKind::refactor && restructuring_of(*fix).demands.empty()) {
      return note(std::move(entry), {.reason = Drop::Reason::no_structure}, place);
    }
    return try_out(*fix, std::move(entry), place);
  }

  Result<> try_out(const Fix& fix, DroppedCommit entry, std::size_t place) {
    const Activity activity(*observer_, entry.id, abridge(entry.subject, 200));
    OrDropped<MinedTask> task = TRY(prospect(*site_, fix, entry.id, activity));
    // What was cut short proves nothing against the commit.
    if (site_->machine.cancellation().cancelled()) return interrupted();
    const std::scoped_lock lock(mutex_);
    if (task) {
      failed_set_ups_ = 0;
      tasks_[place] = std::move(*task);
      site_->machine.tell(
          fmt::format("{}: proved ({} so far)", entry.id, counted(tasks_.size(), "task")));
      return {};
    }
    entry.drop = task.error();
    const Drop::Reason reason = entry.drop.reason;
    if (reason == Drop::Reason::install_failed || reason == Drop::Reason::tests_do_not_run)
      ++failed_set_ups_;
    site_->machine.tell(fmt::format("{}: dropped, as {}", entry.id, explain(reason).cause));
    return site_->ledger.add(dropped_[place] = std::move(entry));
  }

  // For a drop that cost no test run, and so need not be stored.
  Result<> note(DroppedCommit entry, Drop drop, std::size_t place) {
    entry.drop = std::move(drop);
    const std::scoped_lock lock(mutex_);
    dropped_[place] = std::move(entry);
    return {};
  }

  const MineSite* site_;
  const MineRequest* request_;
  Candidates candidates_;
  std::string name_;
  Observer* observer_;
  Clock::time_point started_ = Clock::now();

  std::mutex mutex_;
  std::map<std::size_t, MinedTask> tasks_;  // by their place in history
  std::map<std::size_t, DroppedCommit> dropped_;
  std::size_t under_way_ = 0;
  int failed_set_ups_ = 0;
  std::optional<Error> error_;
  MineSummary summary_;
};

Result<LocalRepository> repository_for(const MineRequest& request,
                                       const Cancellation& cancellation) {
  if (!is_url(request.repository)) return locate_repository(request.repository);
  const fs::path copy =
      Ledger::own_folder(request.pack) / (project_name(request.repository) + ".git");
  TRY(mirror_repository(request.repository, real_path(copy), cancellation));
  return locate_repository(copy);
}

// Paths are given from the folder that was named, which also bounds the search.
CommitFilter filter_within(CommitFilter filter, const std::string& prefix) {
  if (filter.paths.empty() && !prefix.empty()) filter.paths.emplace_back();
  for (std::string& path : filter.paths) path = joined_path(prefix, path);
  if (std::ranges::count(filter.paths, "") > 0) filter.paths.clear();
  return filter;
}

}  // namespace

Result<MineSummary> mine_repository(const MineRequest& request, const MachineOpener& open_machine,
                                    const Cancellation& cancellation, Observer& observer) {
  const fs::path usual_settings =
      is_file(request.pack / "mine.toml") ? request.pack / "mine.toml" : "";
  const Overrides overrides = TRY(
      read_overrides(request.settings.empty() ? usual_settings : request.settings, request.flags));
  const FileRoles roles = TRY(FileRoles::of(overrides.test_paths));
  PromptSources sources{
      .issues = TRY(IssueTexts::read(request.issues, request.filter.commits.size() == 1))};
  if (!request.model.empty())
    sources.reporter.emplace(
        TRY(open_reporter(request.model, Ledger::own_folder(request.pack) / "calls.jsonl")));

  const LocalRepository repository = TRY(repository_for(request, cancellation));
  if (real_path(request.pack) == repository.top) {
    return bad_input({.file = request.pack}, "this is the repository itself",
                     "give -o a folder of its own, such as pack");
  }
  const auto machine = TRY(open_machine({repository.top, real_path(request.pack)}));
  const TempFolder scratch = TRY(machine->temp_folder());
  const History history = TRY(History::open(repository, scratch.path()));
  const CommitFilter filter = filter_within(request.filter, repository.prefix);
  Candidates candidates = TRY(Candidates::find(history, filter, roles, request.kind));
  const Ledger ledger = TRY(Ledger::open(request.pack));
  const MineSite site{.machine = *machine,
                      .history = history,
                      .ledger = ledger,
                      .roles = roles,
                      .overrides = overrides,
                      .filter = filter,
                      .sources = sources,
                      .kind = request.kind};
  return Mining(site, request, std::move(candidates), project_name(repository.top), observer).run();
}

std::optional<Error> fault_in_input(const MineSummary& summary, const MineRequest& request) {
  if (!summary.tasks.empty()) return std::nullopt;
  const Place place{.file = request.repository};
  for (const DroppedCommit& commit : summary.dropped) {
    const DropExplanation& why = explain(commit.drop.reason);
    if (!why.is_bad_input) continue;
    return bad_input(
               place,
               fmt::format("no task was made: for {}, {}", commit.commit.substr(0, 7), why.cause),
               std::string(why.remedy))
        .error();
  }
  if (summary.is_shallow && request.filter.commits.empty()) {
    return bad_input(place,
                     fmt::format("no task was made from this shallow clone, which has only {}",
                                 counted(summary.commits_read, "commit")),
                     "run `git fetch --unshallow` there")
        .error();
  }
  if (!summary.dropped.empty() || summary.end != MineSummary::End::history) return std::nullopt;
  const bool is_refactor = request.kind == TaskKind::refactor;
  return bad_input(place,
                   fmt::format("no commit {}, of the {} read",
                               is_refactor ? "has a subject that names a refactoring"
                                           : "changes both source and tests",
                               summary.commits_read),
                   fmt::format("{}, or widen --since, --cutoff, --until and --path",
                               is_refactor ? "name one with --commit"
                                           : "name the files that are tests with --test-path"))
      .error();
}

}  // namespace proctor
