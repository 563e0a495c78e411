#pragma once

#include "base/json.hpp"
#include "base/text.hpp"

// SWE-bench's containers of instances and of predictions.
namespace proctor {

// An instance or a prediction, with the fields that the dataset's rows have.
struct SwebenchRow {
  std::string id;
  Json fields;
  Place place;
  fs::path folder;               // its own, in a task repository
  std::optional<Error> trouble;  // why it cannot be used
};

// JSON Lines; or JSON that is a list of rows, a table of them by id, or one row.
// `file` only names the text.
Result<std::vector<SwebenchRow>> parse_swebench_rows(std::string_view text, const fs::path& file);

// Such a file, a task repository, or one task's folder. With `splits`, rows that name another are
// left out. With none, those in a split that their repository does not publish have trouble.
Result<std::vector<SwebenchRow>> read_swebench_rows(const fs::path& path, const Strings& splits);

// A field that is JSON, or JSON written in a string.
Json decoded_member(const Json& fields, std::string_view key);

}  // namespace proctor
