#pragma once

#include <map>
#include <set>

#include "syntax/document.hpp"
#include "syntax/paths.hpp"
#include "terms/codebase.hpp"

namespace proctor {

// Something that an assertion found.
struct Sighting {
  std::string path;
  int line = 0;
  std::string what;
};
using Sightings = std::vector<Sighting>;

// A codebase's source files, parsed on demand. Only so many trees are kept, to bound memory.
class Sources {
 public:
  explicit Sources(const Codebase& codebase);

  [[nodiscard]] const Codebase& codebase() const { return *codebase_; }
  // Those in a known language, but for installed packages.
  [[nodiscard]] const Strings& paths() const { return paths_; }
  // Requires: a path in a known language. An unreadable file gives an empty document.
  Document document(const std::string& path);

 private:
  const Codebase* codebase_;
  Strings paths_;
  std::map<std::string, Document> kept_;
  std::size_t kept_bytes_ = 0;
};

}  // namespace proctor
