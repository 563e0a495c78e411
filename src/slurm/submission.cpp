#include "slurm/submission.hpp"

#include <sys/stat.h>

#include <algorithm>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/files.hpp"

namespace proctor {

PROCTOR_JSON_FIELDS(TrialSlot, task, agent, replicate)

namespace slurm {

PROCTOR_JSON_FIELDS(Order, run, sandbox, jobs, cap, spent)

namespace {

constexpr const char* order_file = "order.json";
constexpr const char* closed_marker = "closed";
constexpr const char* starts_folder = "starts";

fs::path submissions_of(const RunDirectory& run) { return real_path(run.path()) / "slurm"; }

std::string stopped_marker(std::size_t agent) { return fmt::format("stopped-{}", agent); }

bool fits_plan(const Order& order, const Plan& plan) {
  return std::ranges::all_of(order.jobs, [&](const std::vector<TrialSlot>& trials) {
    return std::ranges::all_of(trials, [&](const TrialSlot& slot) {
      return slot.task < plan.tasks.size() && slot.agent < plan.agents.size();
    });
  });
}

}  // namespace

std::string Start::name() const { return fmt::format("{}.{}", job, number); }

Result<Submission> Submission::create(const RunDirectory& run, Order order) {
  Submission submission(submissions_of(run) / ("proctor-" + random_hex(6)), std::move(order));
  const fs::path& folder = submission.folder_;
  for (const fs::path& part : {folder / starts_folder, submission.logs(), submission.accounts()}) {
    TRY(make_folders(part));
  }
  if (chmod(folder.c_str(), 0700) != 0) return errno_failure("protect", folder);
  TRY(write_file_atomically(folder / order_file, json_line(submission.order_) + "\n"));
  return submission;
}

Result<Submission> Submission::open(const RunDirectory& run, const std::string& name) {
  const fs::path file = submissions_of(run) / name / order_file;
  Result<Order> order = from_stored_json<Order>(read_json_file(file).value_or(Json()), file);
  if (!order || !fits_plan(*order, run.plan())) {
    return bad_input({.file = file}, "this file is damaged, or is not there",
                     fmt::format("run `scancel --name {}`, and remove its folder", name));
  }
  return Submission(file.parent_path(), std::move(*order));
}

Result<std::optional<Submission>> Submission::find_open(const RunDirectory& run) {
  for (const std::string& name : names_in(submissions_of(run))) {
    const std::set<std::string> files = names_in(submissions_of(run) / name);
    if (!files.contains(order_file) || files.contains(closed_marker)) continue;
    Submission submission = TRY(open(run, name));
    if (submission.order_.run == real_path(run.path())) return submission;
  }
  return std::nullopt;
}

fs::path Submission::folder_of(const Start& start) const {
  return folder_ / starts_folder / start.name();
}

Result<Start> Submission::add_start(std::size_t job) const {
  for (Start start{.job = job};; ++start.number) {
    if (mkdir(folder_of(start).c_str(), 0700) == 0) return start;
    if (errno != EEXIST) return errno_failure("make the folder", folder_of(start));
  }
}

std::vector<Start> Submission::latest_starts() const {
  const std::set<std::string> names = names_in(folder_ / starts_folder);
  std::vector<Start> starts;
  for (std::size_t job = 0; job < order_.jobs.size(); ++job) {
    Start next{.job = job};
    while (names.contains(next.name())) ++next.number;
    if (next.number > 1) starts.push_back({.job = job, .number = next.number - 1});
  }
  return starts;
}

bool Submission::is_superseded(const Start& start) const {
  return is_folder(folder_of({.job = start.job, .number = start.number + 1}));
}

Result<> Submission::close() const { return write_file(folder_ / closed_marker, ""); }

bool Submission::is_closed() const { return names_in(folder_).contains(closed_marker); }

Result<> Submission::stop_agent(std::size_t agent) const {
  return write_file(folder_ / stopped_marker(agent), "");
}

bool Submission::is_stopped(std::size_t agent) const {
  return names_in(folder_).contains(stopped_marker(agent));
}

std::vector<std::vector<TrialSlot>> deal_trials(const std::vector<TrialSlot>& trials,
                                                std::size_t most_jobs, std::size_t at_once) {
  const std::size_t each = (trials.size() + most_jobs - 1) / most_jobs;
  std::vector<std::vector<TrialSlot>> jobs;
  for (std::size_t dealt = 0; dealt < trials.size();) {
    const std::size_t first = jobs.size();
    const std::size_t wave = std::min({at_once, most_jobs - first, trials.size() - dealt});
    jobs.resize(first + wave);
    for (std::size_t i = 0; i < wave * each && dealt < trials.size(); ++i) {
      jobs[first + (i % wave)].push_back(trials[dealt++]);
    }
  }
  return jobs;
}

std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    names.insert(entry->path().filename());
  }
  return names;
}

}  // namespace slurm
}  // namespace proctor
