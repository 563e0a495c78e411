#pragma once

#include <vector>

#include "base/result.hpp"

namespace proctor {

struct FileVersion {
  std::string mode;  // git's; empty where there is no file
  std::string text;

  [[nodiscard]] bool exists() const { return !mode.empty(); }
  bool operator==(const FileVersion&) const = default;
};

struct FileEdit {
  std::string path;
  FileVersion before;
  FileVersion after;
};

using FileEdits = std::vector<FileEdit>;

FileEdits undone(FileEdits edits);

// The lines that the edits add, trimmed and joined.
std::string added_text(const FileEdits& edits);

// As `git diff --binary` writes it. `scratch` is a folder to work in.
Result<std::string> patch_of(const FileEdits& edits, const fs::path& scratch);

// Writes the file or the link, with the folders above it.
Result<> write_version(const fs::path& path, const FileVersion& version);

}  // namespace proctor
