#pragma once

#include <map>
#include <optional>

#include "base/result.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

// Slurm's own programs. They get no variable that could hold a secret, since Slurm saves them.
namespace proctor::slurm {

// Fails, as bad input, unless they are on PATH.
Result<> expect_commands();

struct ArrayRequest {
  std::string name;
  std::size_t jobs = 0;
  std::size_t at_once = 0;
  Strings command;
  fs::path logs;      // a folder, which gets INDEX.log for each job
  Strings defaults;   // sbatch's flags, which SBATCH_* variables outrank
  Strings own_flags;  // the operator's, which outrank both
};

// Gives the array's id.
Result<std::string> submit_array(const ArrayRequest& request);

struct QueuedJob {
  std::string id;  // as in "1234_7"
  std::string state;
  std::optional<Duration> time_limit;
  std::string node;
  std::string reason;

  [[nodiscard]] bool is_waiting() const { return state == "PENDING"; }
  [[nodiscard]] bool has_ended() const;
};

// By their index. Slurm forgets a job some minutes after its end.
using Queue = std::map<std::size_t, QueuedJob>;
Result<Queue> read_queue(const std::string& array_name);
// From what read_queue() asks squeue to print.
Queue parse_queue(std::string_view text);
bool all_have_ended(const Queue& queue);

Result<> cancel_array(const std::string& name);
// Those of `ids` that have not started, or with none given all that have not.
Result<> cancel_waiting(const std::string& array_name, const Strings& ids = {});

}  // namespace proctor::slurm
