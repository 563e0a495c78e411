#pragma once

#include "base/cancellation.hpp"

// Takes the operator's variables, and so the keys, to a job. Slurm saves a job's script and
// environment on its disks, so they cannot go that way. The job puts a public key in its folder,
// and the supervisor answers with the variables, sealed for that key.
namespace proctor::slurm {

// For the job: sets each variable that it does not have. Says false if no answer came in time.
// Requires: no other thread reads the environment meanwhile.
Result<bool> receive_variables(const fs::path& folder, Duration patience,
                               const Cancellation& cancellation);

// For the supervisor. Says false if no request is waiting.
Result<bool> send_variables(const fs::path& folder);

}  // namespace proctor::slurm
