#pragma once

#include "base/result.hpp"
#include "model/purse.hpp"

namespace proctor::slurm {

// An account in a shared folder. Each process has one file there that only it writes, so there is
// no lock for a dead node to hold. One with no `own_name` only reads.
Result<std::unique_ptr<SharedAccount>> open_account(const fs::path& folder,
                                                    const std::string& own_name = {});

}  // namespace proctor::slurm
