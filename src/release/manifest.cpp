#include "release/manifest.hpp"

#include <algorithm>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/glob.hpp"
#include "base/unicode.hpp"

namespace proctor {

PROCTOR_JSON_FIELDS(FileDigest, type, sha256)
PROCTOR_JSON_FIELDS(Withheld, tasks, checks, files)
PROCTOR_JSON_FIELDS(Manifest, format, proctor_version, plans, scorecards, withheld, files)

namespace {

// Links in a workspace or among an agent's files are followed only inside a sandbox. A task's own
// files are read on the host.
bool is_harmless_link(const fs::path& bundle, const std::string& path) {
  if (any_glob_matches({"runs/*/inputs/sources/*/*/**", "runs/*/inputs/agents/*/*/*/**"}, path)) {
    return true;
  }
  if (!glob_matches("runs/*/inputs/tasks/*/*/*/**", path)) return false;
  fs::path task = real_path(bundle);
  const auto parts = split(path, '/');
  for (std::size_t i = 0; i < 5; ++i) task /= parts[i];
  const fs::path target = read_link(bundle / path).value_or("/");
  return target.is_relative() && is_within(real_path(bundle / path), task);
}

}  // namespace

bool Withheld::has_whole(const std::string& task) const {
  return std::ranges::count(tasks, task) > 0;
}

bool Withheld::has_any_of(const std::string& task) const {
  return has_whole(task) || std::ranges::count(checks, task) > 0;
}

std::optional<std::string> Withheld::part_of(const std::string& task) const {
  if (!has_any_of(task)) return std::nullopt;
  return has_whole(task) ? "all" : "checks";
}

std::string listed_name(std::string_view path) {
  return valid_utf8(replace_all(path, "\\", "\\\\"));
}

fs::path bundled_run_folder(std::size_t position) {
  return fs::path("runs") / std::to_string(position + 1);
}

Result<FileDigest> digest_entry(const fs::path& root, const Entry& entry) {
  const fs::path path = root / entry.path;
  if (entry.type == Entry::Type::link) {
    const std::string target = TRY(read_link(path));
    return FileDigest{.type = "link", .sha256 = sha256(target)};
  }
  std::string digest = TRY(sha256_file(path));
  return FileDigest{.type = entry.executable() ? "program" : "file", .sha256 = std::move(digest)};
}

Result<FileDigests> digest_bundle(const fs::path& bundle) {
  FileDigests digests;
  TRY(walk_folder(bundle, [&](const Entry& entry) -> Result<bool> {
    // A bundle may be published as a repository.
    if (entry.path == ".git") return false;
    if (entry.type == Entry::Type::folder) return true;
    if (entry.type == Entry::Type::other) {
      return bad_input({.file = entry.path}, "this is neither a file nor a link", "remove it");
    }
    if (entry.type == Entry::Type::link && !is_harmless_link(bundle, entry.path)) {
      return bad_input({.file = entry.path}, "this link could lead out of the bundle",
                       "put the file itself in its place");
    }
    if (entry.path != manifest_file && entry.path != signature_file) {
      digests[listed_name(entry.path)] = TRY(digest_entry(bundle, entry));
    }
    return true;
  }));
  return digests;
}

std::string manifest_text(const Manifest& manifest) { return json_document(manifest); }

Result<Manifest> manifest_from(const Json& json, const fs::path& file) {
  return from_stored_json<Manifest>(json, file);
}

}  // namespace proctor
