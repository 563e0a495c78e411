#include "mine/overrides.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/settings.hpp"
#include "runner/definition.hpp"
#include "runner/report.hpp"

namespace proctor {
namespace {

std::string without_dots_and_slashes(std::string path) {
  if (path.starts_with("./")) path.erase(0, 2);
  if (path.ends_with('/')) path.pop_back();
  return path == "." ? "" : path;
}

Strings read_test_paths(const Settings& settings) {
  Strings globs = settings.texts("test_paths");
  for (std::string& glob : globs) {
    glob = without_dots_and_slashes(glob);
    if (!is_plain_relative(glob)) {
      settings.reject("test_paths", fmt::format("\"{}\" is not a path in the repository", glob),
                      "write it like \"checks/**\"");
    }
    if (glob.find_first_of("*?[") == std::string::npos && !fs::path(glob).has_extension()) {
      glob += "/**";
    }
  }
  return globs;
}

Result<TomlDocument> document_of(const fs::path& file, const Json& flags) {
  TomlDocument document{.places = {{"", {}}}};
  if (!file.empty()) document = TRY(read_toml_file(file));
  if (flags.contains("run")) document.values.erase("runner");
  if (flags.contains("runner")) {
    document.values.erase("run");
    document.values.erase("report");
  }
  document.values.merge_patch(flags);
  for (const auto& [key, value] : flags.items()) document.places["/" + key] = {};
  return document;
}

}  // namespace

Result<Overrides> read_overrides(const fs::path& file, const Json& flags) {
  const Settings settings(TRY(document_of(file, flags)));
  settings.expect_format(1);
  settings.allow_only({"format", "language", "folder", "setup", "build", "runner", "args", "run",
                       "report", "test_paths", "tools", "set_aside", "variables", "timeout",
                       "whole_suite"});
  Overrides overrides{
      .language = settings.choice(
          "language", {"python", "javascript", "typescript", "go", "rust", "c", "cpp"}, ""),
      .runner = settings.text("runner"),
      .args = settings.texts("args"),
      .run = settings.text("run"),
      .report = settings.choice("report", report_formats(), ""),
      .test_paths = read_test_paths(settings),
      .tools = settings.texts("tools"),
      .set_aside = settings.texts("set_aside"),
      .variables = settings.variables("variables"),
      .whole_suite = settings.flag("whole_suite", false),
      .digest = sha256(json_line(settings.values()))};
  if (settings.has("folder")) overrides.folder = without_dots_and_slashes(settings.text("folder"));
  if (settings.has("setup")) overrides.setup = settings.text("setup");
  if (settings.has("build")) overrides.build = settings.text("build");
  if (settings.has("timeout")) overrides.timeout = settings.duration("timeout", {});
  if (const std::string folder = overrides.folder.value_or("");
      !folder.empty() && !is_plain_relative(folder)) {
    settings.reject("folder", fmt::format("\"{}\" is not a folder in the repository", folder),
                    "give it from the top of the repository");
  }
  if (!overrides.run.empty() && (!overrides.runner.empty() || !overrides.args.empty())) {
    settings.reject("run", "`run` cannot go with `runner` or `args`", "keep one or the other");
  }
  if (overrides.run.empty() && !overrides.report.empty()) {
    settings.reject("report", "`report` is the format that `run` writes, and there is no `run`",
                    "give the command with --run");
  }
  TRY(settings.verdict());
  if (overrides.runner.empty()) return overrides;
  const Result<Runner> runner = load_runner(overrides.runner, settings.place("runner"));
  if (!runner) {
    return bad_input(runner.error().place, runner.error().cause,
                     runner.error().remedy + "\nFor any other runner, give its command with --run");
  }
  overrides.runner = runner->name;
  return overrides;
}

}  // namespace proctor
