#pragma once

#include "base/cancellation.hpp"
#include "base/result.hpp"

namespace proctor::slurm {

// What a job of an array does on its node: it runs those of its trials that are still open, one at
// a time. It may be run twice, even at once.
Result<> work_as_job(const fs::path& run_path, const std::string& submission_name,
                     const Cancellation& cancellation);

}  // namespace proctor::slurm
