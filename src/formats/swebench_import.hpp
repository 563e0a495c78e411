#pragma once

#include "formats/imported_pack.hpp"
#include "formats/swebench_files.hpp"

namespace proctor {

struct SwebenchImport {
  std::string name;  // of the pack
  fs::path output;
  bool build = false;  // use a task repository's Dockerfiles, and not its images
};

Result<ImportAccount> import_swebench(const std::vector<SwebenchRow>& instances,
                                      const SwebenchImport& request);

}  // namespace proctor
