#include "syntax/sources.hpp"

namespace proctor {

Sources::Sources(const Codebase& codebase) : codebase_(&codebase) {
  for (const std::string& path : codebase.paths) {
    const std::string rooted = "/" + path;
    if (language_of(path) && !rooted.contains("/node_modules/") &&
        !rooted.contains("/site-packages/"))
      paths_.push_back(path);
  }
}

Document Sources::document(const std::string& path) {
  // A tree takes some fifty times the room of its text.
  constexpr std::size_t most_kept_bytes = std::size_t{4} << 20;
  if (const auto found = kept_.find(path); found != kept_.end()) return found->second;
  Document parsed =
      Document::parse(path, codebase_->read(path).value_or("")).value_or(Document(Language::c, ""));
  if (kept_bytes_ + parsed.text().size() <= most_kept_bytes) {
    kept_bytes_ += parsed.text().size();
    kept_.emplace(path, parsed);
  }
  return parsed;
}

}  // namespace proctor
