#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "atif/atif.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "cli/formats.hpp"
#include "cli/output.hpp"

namespace proctor::cli {
namespace {

struct TrajectoryImport {
  fs::path file;
  fs::path output;
};

Result<atif::Form> form_named_by(const fs::path& output) {
  const std::string ending = lower_case(output.extension().string());
  if (ending == ".json") return atif::Form::v1;
  if (ending == ".jsonl") return atif::Form::v2_trajectories;
  return bad_input({.file = output}, "this name does not say which form to write",
                   "end it in .jsonl for ATIF v2's trajectories, or in .json for ATIF v1");
}

Result<Exit> import_atif(const TrajectoryImport& options, const Session& session) {
  TRY(expect_new_file(options.output));
  const atif::Conversion conversion =
      TRY(atif::read_as(TRY(form_named_by(options.output)), options.file));
  TRY(make_folders(real_path(options.output).parent_path()));
  TRY(write_file_atomically(options.output, conversion.text));
  std::string text = fmt::format("Wrote {}\n", options.output.string());
  for (const std::string& note : conversion.notes) text += fmt::format("  {}\n", note);
  TRY(print(session.json
                ? json_document({{"file", options.output.string()}, {"notes", conversion.notes}})
                : printable(text)));
  return Exit::done;
}

}  // namespace

Action describe_import_atif(CLI::App& app) {
  auto [options, action] = with_options(import_atif);
  app.add_option("file", options->file, "Events or trajectories, in ATIF v2")->required();
  app.add_option("-o,--output", options->output,
                 "A new file: .jsonl for v2's trajectories, or .json for v1")
      ->type_name("FILE")
      ->required();
  return action;
}

}  // namespace proctor::cli
