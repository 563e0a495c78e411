#include "record/amendments.hpp"

#include <fmt/format.h>

#include "base/files.hpp"

namespace proctor {

PROCTOR_JSON_FIELDS(Amendment, kind, at, details)

namespace {

fs::path amendment_file(const RunDirectory& run, int number) {
  return run.path() / "amendments" / fmt::format("{:04}.json", number);
}

}  // namespace

Result<> append_amendment(const RunDirectory& run, std::string kind, Json details, std::string at) {
  const Amendment amendment{
      .kind = std::move(kind), .at = std::move(at), .details = std::move(details)};
  const fs::path folder = run.path() / "amendments";
  const TempFolder staging = TRY(run.begin_attempt());
  const fs::path draft = staging.path() / "amendment.json";
  TRY(write_file_atomically(draft, json_document(amendment)));
  TRY(make_folders(folder));
  // A link replaces nothing, so two writers cannot take one number.
  for (int number = 1;; ++number) {
    std::error_code error;
    fs::create_hard_link(draft, amendment_file(run, number), error);
    if (!error) return sync_path(folder);
    if (error != std::errc::file_exists) {
      return failure(fmt::format("cannot write in {}: {}", folder.string(), error.message()));
    }
  }
}

Json details_about(const Trial& trial, Json details) {
  details.update({{"task", trial.task},
                  {"agent", trial.agent},
                  {"replicate", trial.replicate},
                  {"attempt", trial.attempt}});
  return details;
}

bool is_about(const Amendment& amendment, const Trial& trial) {
  const Json& details = amendment.details;
  return integer_member(details, "attempt") == trial.attempt &&
         integer_member(details, "replicate") == trial.replicate &&
         text_member(details, "task") == trial.task && text_member(details, "agent") == trial.agent;
}

Result<std::vector<Amendment>> read_amendments(const RunDirectory& run) {
  std::vector<Amendment> amendments;
  for (int number = 1; is_file(amendment_file(run, number)); ++number) {
    const fs::path file = amendment_file(run, number);
    const Result<Json> json = read_json_file(file);
    if (!json) {
      return bad_input({.file = file}, "this file is damaged: " + json.error().cause,
                       "restore it from a copy");
    }
    amendments.push_back(TRY(from_stored_json<Amendment>(*json, file)));
  }
  return amendments;
}

}  // namespace proctor
