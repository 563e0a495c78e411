#pragma once

#include <set>

#include "record/run_directory.hpp"

// One job array's folder in a run, through which its supervisor and its jobs talk.
// docs/clusters.md has the layout.
namespace proctor::slurm {

// What the jobs are to do.
struct Order {
  std::string run;  // the real path
  std::string sandbox;
  std::vector<std::vector<TrialSlot>> jobs;  // by their index in the array
  std::optional<double> cap;
  double spent = 0;  // before any of them
};

// One time that Slurm started a job. It starts it again if the node seems to be lost.
struct Start {
  std::size_t job = 0;
  int number = 1;

  [[nodiscard]] std::string name() const;
};

class Submission {
 public:
  static Result<Submission> create(const RunDirectory& run, Order order);
  static Result<Submission> open(const RunDirectory& run, const std::string& name);
  // One that a killed supervisor left. Those of a run that this is a copy of do not count.
  static Result<std::optional<Submission>> find_open(const RunDirectory& run);

  // Slurm knows the array by it too, so there is no moment at which it could be lost.
  [[nodiscard]] std::string name() const { return folder_.filename(); }
  [[nodiscard]] const Order& order() const { return order_; }
  [[nodiscard]] fs::path logs() const { return folder_ / "logs"; }
  [[nodiscard]] fs::path accounts() const { return folder_ / "spent"; }
  [[nodiscard]] fs::path folder_of(const Start& start) const;

  [[nodiscard]] Result<Start> add_start(std::size_t job) const;
  // The latest of each job that has any.
  [[nodiscard]] std::vector<Start> latest_starts() const;
  [[nodiscard]] bool is_superseded(const Start& start) const;

  // Every job that sees it stops, even on a node that Slurm has lost touch with.
  [[nodiscard]] Result<> close() const;
  [[nodiscard]] bool is_closed() const;
  [[nodiscard]] Result<> stop_agent(std::size_t agent) const;
  [[nodiscard]] bool is_stopped(std::size_t agent) const;

 private:
  Submission(fs::path folder, Order order) : folder_(std::move(folder)), order_(std::move(order)) {}

  fs::path folder_;
  Order order_;
};

// Shares trials among at most `most_jobs`, so that they start in about their order if `at_once`
// jobs run at a time.
std::vector<std::vector<TrialSlot>> deal_trials(const std::vector<TrialSlot>& trials,
                                                std::size_t most_jobs, std::size_t at_once);

// Empty if it cannot be read. NFS remembers for a minute that a file was absent, but it lists a
// folder afresh.
std::set<std::string> names_in(const fs::path& folder);

}  // namespace proctor::slurm
