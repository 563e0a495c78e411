#pragma once

#include "analysis/results.hpp"

// The JSON of a Harbor job and of its trials.
namespace proctor {

// Requires, in each: the results are of one run.

// With the trial's own config.json as "config". `job` is the job's folder, as an absolute path.
Json harbor_trial_result(const Results& results, const TrialResult& row, const fs::path& job);
Json harbor_job_config(const Results& results, const fs::path& job);
Json harbor_job_result(const Results& results, const std::vector<Json>& trials);

}  // namespace proctor
