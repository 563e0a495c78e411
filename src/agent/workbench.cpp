#include "agent/workbench.hpp"

#include <fmt/format.h>

#include "base/files.hpp"

namespace proctor {
namespace {

constexpr std::size_t most_bench_output = 4 * mebibyte;

Result<> expect_in_workspace(const std::string& path) {
  if (is_plain_relative(path) && !path.contains('\0') && path.size() < PATH_MAX) return {};
  return bad_input({}, fmt::format("\"{}\" is not a path in the workspace", abridge(path, 200)),
                   "give it from the top of the workspace, as in src/main.py");
}

}  // namespace

Result<Workbench> Workbench::open(const Machine& machine, Environment environment,
                                  const fs::path& workspace) {
  TempFolder store = TRY(machine.temp_folder());
  TRY(machine.sandbox().adopt(store.path()));
  environment.spec.mounts.insert(
      environment.spec.mounts.end(),
      {{.source = workspace, .target = environment.workspace, .writable = true},
       {.source = store.path(), .target = "/proctor/checkpoints", .writable = true}});
  // A task's PATH may lead into the workspace.
  environment.variables = {{"PATH", "/usr/bin:/bin"}, {"LC_ALL", "C.UTF-8"}};
  Workbench bench(machine, std::move(environment), std::move(store));
  TRY(bench.take_checkpoint());
  return bench;
}

Result<> Workbench::take_checkpoint() {
  TRY(run(R"(rm -rf "/proctor/checkpoints/$1"; chmod -R u+rX .; cp -a . "/proctor/checkpoints/$1")",
          std::to_string(checkpoints_)));
  ++checkpoints_;
  return {};
}

Result<> Workbench::roll_back(int checkpoint) const {
  if (checkpoint < 0 || checkpoint >= checkpoints_) {
    return bad_input({}, fmt::format("there is no checkpoint {}", checkpoint),
                     fmt::format("choose from 0, the start, to {}", latest_checkpoint()));
  }
  // With the time of now, so that no build takes its newer output for current.
  TRY(run(R"(chmod -R u+rwX .; rm -rf -- ..?* .[!.]* *
             cp -RP --preserve=mode "/proctor/checkpoints/$1/." .)",
          std::to_string(checkpoint)));
  return {};
}

Result<> Workbench::expect_present(const std::string& path) const {
  TRY(expect_in_workspace(path));
  TRY(run(R"([ -e "$1" ] || { echo "the workspace has no $1" >&2; exit 1; })", path));
  return {};
}

Result<std::string> Workbench::read(const std::string& path) const {
  TRY(expect_in_workspace(path));
  std::string contents = TRY(run(R"([ -e "$1" ] || exit 0
      [ -f "$1" ] || { echo "$1 is not a file" >&2; exit 1; }
      head -c 5M <"$1")",
                                 path));
  if (contents.size() < most_bench_output) return contents;
  return bad_input({}, path + " is too large to edit", "tell the agent what to change in it");
}

Result<> Workbench::write(const std::string& path, std::string_view contents) const {
  TRY(expect_in_workspace(path));
  TRY(run(R"sh(case $(realpath -m -- "$1") in "$PWD"/*) ;; *)
        echo "$1 leads out of the workspace" >&2; exit 1; esac
      [ -f "$1" ] || [ ! -e "$1" ] || { echo "$1 is not a file" >&2; exit 1; }
      mkdir -p -- "$(dirname -- "$1")" && cat >"$1")sh",
          path, contents));
  return {};
}

Result<std::string> Workbench::changes() const {
  const std::string text = TRY(run(R"(mkdir /tmp/sides && cd /tmp/sides || exit
      ln -s /proctor/checkpoints/0 before; ln -s "$1" after
      diff -ruN --no-dereference -x .git -x __pycache__ before/ after/ 2>&1 | head -c 1M)",
                                   environment_.workspace));
  return abridge(text, 64 * kibibyte);
}

Result<std::string> Workbench::run(std::string_view script, const std::string& argument,
                                   std::string_view input) const {
  std::string output;
  std::string errors;
  const auto into = [](std::string& text) {
    return [&text](std::string_view bytes) {
      if (text.size() < most_bench_output) text += bytes;
    };
  };
  const UniqueFd stream = TRY(memory_file(input));
  const std::string whole = fmt::format("chmod u+rwx {0}; cd {0} || exit\n{1}",
                                        shell_quote(environment_.workspace), script);
  const Ending ending =
      TRY(machine_->run(environment_.spec, {.arguments = {"sh", "-c", whole, "sh", argument},
                                            .environment = environment_.variables,
                                            .folder = "/",
                                            .input = stream.get(),
                                            .output = into(output),
                                            .errors = into(errors),
                                            .timeout = std::chrono::minutes(10)}));
  if (ending.status == 0) return output;
  return bad_input({}, errors.empty() ? "it took too long" : abridge(last_lines(errors, 3), 500),
                   "look at what the workspace holds now");
}

}  // namespace proctor
