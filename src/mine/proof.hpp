#pragma once

#include "grade/test_run.hpp"
#include "mine/fix.hpp"
#include "mine/ledger.hpp"

namespace proctor {

// What the runs so far have shown.
struct Showing {
  Strings failing;       // without the fix every time, and never with it
  TestResults failures;  // those of them that ran, from the first run
  std::int64_t passing = 0;
  std::vector<SetAsideTest> set_aside;
  Strings slow;        // tests that take much of the time, and pass either way
  double seconds = 0;  // of the longest run with the fix
};

// Runs a draft's tests with the commit's work and without it, just as a grading would.
class Prover {
 public:
  // `machine` and `ready` must outlive it.
  Prover(const Machine& machine, const ReadyTask& ready, TaskKind kind, bool hang_is_failure)
      : machine_(&machine), ready_(&ready), kind_(kind), hang_is_failure_(hang_is_failure) {}

  // Goes on until there are that many runs of each, or until the commit is seen to be of no use.
  Result<OrDropped<Showing>> run_until(std::size_t rounds);

 private:
  Result<TestRun> run_once(bool with_fix);
  Result<std::optional<Drop>> run_round();
  [[nodiscard]] Showing showing() const;
  [[nodiscard]] std::optional<Drop> fault_in(const Showing& shown) const;

  const Machine* machine_;
  const ReadyTask* ready_;
  TaskKind kind_;
  bool hang_is_failure_;
  std::vector<Tallies> after_;
  std::vector<Tallies> before_;
  TestResults first_after_;
  TestResults first_before_;
  double seconds_ = 0;
};

}  // namespace proctor
