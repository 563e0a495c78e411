#pragma once

#include <map>

#include "base/folders.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

// What a bundle holds. docs/releases.md has the layout.
namespace proctor {

// tests/fixtures/bundles has a bundle of each version.
constexpr int bundle_format = 1;

constexpr const char* manifest_file = "manifest.json";
constexpr const char* signature_file = "manifest.sig";
constexpr const char* signer_file = "signer.pem";
constexpr const char* environments_file = "environments.tar.zst";

struct FileDigest {
  std::string type;    // "file", "program" or "link"
  std::string sha256;  // of a link, that of its target's text

  bool operator==(const FileDigest&) const = default;
};

using FileDigests = std::map<std::string, FileDigest>;

struct Withheld {
  Strings tasks;      // the ids of those left out whole
  Strings checks;     // the ids of those whose checks and solutions are left out
  FileDigests files;  // by the SHA-256 of each one's path

  [[nodiscard]] bool has_whole(const std::string& task) const;
  [[nodiscard]] bool has_any_of(const std::string& task) const;
  // "all" or "checks". None if nothing of the task is withheld.
  [[nodiscard]] std::optional<std::string> part_of(const std::string& task) const;
};

struct Manifest {
  int format = bundle_format;
  std::string proctor_version;
  Strings plans;  // the digest of each run's
  Strings scorecards;
  Withheld withheld;
  FileDigests files;  // by path; all but the manifest and its signature
};

// A path as `files` has it: valid UTF-8, and different for each.
std::string listed_name(std::string_view path);
// Where the run at that position in `plans` is.
fs::path bundled_run_folder(std::size_t position);

// Requires: it is a file or a link.
Result<FileDigest> digest_entry(const fs::path& root, const Entry& entry);
// Bad input if it holds a pipe, a device or a link that a reader could follow to the host's files.
Result<FileDigests> digest_bundle(const fs::path& bundle);

std::string manifest_text(const Manifest& manifest);
Result<Manifest> manifest_from(const Json& json, const fs::path& file);

}  // namespace proctor
