#include "runner/definition.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/installation.hpp"
#include "base/settings.hpp"
#include "runner/report.hpp"

namespace proctor {
namespace {

Result<Runner> read_runner(const Settings& settings) {
  settings.expect_format(1);
  settings.allow_only({"format", "description", "revision", "aliases", "build", "run", "args",
                       "report", "files", "test_paths", "runner_files", "control"});
  Runner runner{.name = settings.place("run").file.stem(),
                .description = settings.required_text("description"),
                .revision = settings.integer("revision", 1, INT32_MAX).value_or(1),
                .build = settings.text("build"),
                .run = settings.required_text("run"),
                .args = settings.texts("args"),
                .report = settings.choice("report", report_formats()),
                .files = settings.path("files"),
                .test_paths = settings.texts("test_paths"),
                .runner_files = settings.texts("runner_files")};
  for (const Settings& control : settings.tables("control")) {
    control.allow_only({"files", "holding", "text"});
    runner.controls.push_back({.files = control.texts("files"),
                               .holding = control.texts("holding"),
                               .text = control.required_text("text")});
  }
  TRY(settings.verdict());
  return runner;
}

}  // namespace

Result<Runner> load_runner(const std::string& name, const Place& place) {
  const Strings shipped = shipped_names("runners");
  const bool is_shipped = std::ranges::count(shipped, name) > 0;
  for (const std::string& candidate : is_shipped ? Strings{name} : shipped) {
    const Settings settings(TRY(read_toml_file(shipped_folder("runners") / (candidate + ".toml"))));
    if (is_shipped || std::ranges::count(settings.texts("aliases"), lower_case(name)) > 0) {
      return read_runner(settings);
    }
  }
  return bad_input(place, fmt::format("there is no runner called \"{}\"", name),
                   suggest(name, shipped));
}

}  // namespace proctor
