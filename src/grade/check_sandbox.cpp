#include "grade/check_sandbox.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/capped_log.hpp"
#include "environment/live_sandbox.hpp"
#include "grade/views.hpp"
#include "syntax/document.hpp"
#include "syntax/inline_tests.hpp"

namespace proctor {
namespace {

// Each is a mount of its own.
constexpr std::size_t most_read_only_files = 100;

Result<> copy_hidden(const Task& task, const std::optional<Strings>& only, const fs::path& to) {
  if (!is_folder(task.hidden_folder())) return {};
  const EntryFilter authored = authored_files(task.hidden_folder());
  return copy_folder(task.hidden_folder(), to, FileTimes::renew, [&](const Entry& entry) {
    const auto leads_to_it = [&](const std::string& wanted) {
      return is_within(entry.path, wanted) || is_within(wanted, entry.path);
    };
    return authored(entry) && (!only || std::ranges::any_of(*only, leads_to_it));
  });
}

Result<> append_to_files(const Subject& subject, const CheckFiles& files, const Layer& top,
                         Execution& execution) {
  if (files.appended.empty()) return {};
  const Codebase above = TRY(view_of_folder(top.folder));
  const Codebase beneath = view_of(subject.ready.workspace.baseline, subject.changes);
  for (const auto& [path, more] : files.appended) {
    std::optional<std::string> text = above.read(path);
    if (!text) text = beneath.read(path);
    if (!text) continue;
    *text += '\n';
    execution.appended_at[path] = line_at(*text, text->size());
    TRY(make_folders((top.folder / path).parent_path()));
    TRY(write_file(top.folder / path, *text + more));
  }
  return {};
}

// By a file at the path, or by anything but a folder on the way to it.
bool is_taken(const fs::path& root, const fs::path& path) {
  fs::path place = root;
  for (const fs::path& part : path) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(place /= part, ignored);
    if (!fs::is_directory(status)) return fs::exists(status);
  }
  return true;
}

// What hidden tests do that laying files over the workspace cannot.
Result<> finish_hidden_tests(const Subject& subject, const TestCommand& tests, Layer& top) {
  const Codebase submitted = view_of(subject.ready.workspace.baseline, subject.changes);
  for (const std::string& path : tests.inline_tests) {
    const std::string hidden = TRY(read_file(top.folder / path));
    TRY(remove_path(top.folder / path));
    // A file that the submission lacks has no code for its tests to pass on.
    if (const std::optional<std::string> code = submitted.read(path)) {
      TRY(write_file(top.folder / path, split_inline_tests(*code).code + "\n" + hidden));
    }
  }
  for (const std::string& path : tests.removed) {
    const auto covers = [&](const std::string& gone) { return is_within(path, gone); };
    if (!std::ranges::binary_search(submitted.paths, path) && !is_taken(top.folder, path)) continue;
    if (is_file(top.folder / path)) TRY(remove_path(top.folder / path));
    if (std::ranges::none_of(top.removed, covers)) top.removed.push_back(path);
  }
  return {};
}

// Each mount point and its parents come from the top layer, so the submission made none of them.
Result<> protect_code(const ReadyTask& ready, Restore restore, const Layer& top,
                      SandboxSpec& spec) {
  Strings paths = TRY(view_of_folder(top.folder)).paths;
  std::erase_if(paths, [](const std::string& path) { return !language_of(path); });
  // Then the tests that nobody changed, which are still in the lowest layer.
  const Baseline& baseline = ready.workspace.baseline;
  for (const auto& [path, blob] : baseline.files) {
    if (paths.size() >= most_read_only_files || restore != Restore::reference_tests) break;
    if (!language_of(path) || !ready.is_test(path) || !blob.mode.starts_with("100") ||
        std::ranges::count(top.removed, path) > 0 || is_taken(top.folder, path)) {
      continue;
    }
    TRY(copy_path(baseline.tree, top.folder, path));
    // With a newer time, a build would compile it again.
    std::error_code ignored;
    fs::last_write_time(top.folder / path, fs::last_write_time(baseline.tree / path, ignored),
                        ignored);
    paths.push_back(path);
  }
  paths.resize(std::min(paths.size(), most_read_only_files));
  for (const std::string& path : paths) {
    spec.mounts.push_back({.source = top.folder / path,
                           .target = fs::path(ready.workspace.environment.workspace) / path});
  }
  return {};
}

Result<SandboxSpec> spec_for(const Subject& subject, const Check& check,
                             const CheckCommand& command, Execution& execution) {
  const ReadyTask& ready = subject.ready;
  const fs::path& scratch = execution.scratch.path();
  SandboxSpec spec = ready.workspace.environment.spec;
  Layer top = TRY(restoring_layer(subject, command.files.restore, scratch / "top"));
  TRY(copy_hidden(ready.task, command.files.only_hidden, top.folder));
  if (check.tests() != nullptr && !command.files.only_hidden) {
    TRY(finish_hidden_tests(subject, *check.tests(), top));
  }
  TRY(append_to_files(subject, command.files, top, execution));
  if (command.files.read_only_code) TRY(protect_code(ready, command.files.restore, top, spec));

  LayeredMount workspace{.layers = {{.folder = ready.workspace.baseline.tree}},
                         .target = ready.workspace.environment.workspace,
                         .overlay = ready.task.environment.overlay};
  if (!subject.changes.files.empty()) {
    workspace.layers.push_back(
        {.folder = subject.changes.folder, .removed = subject.changes.removed});
  }
  workspace.layers.push_back(top);
  spec.layered_mounts.push_back(std::move(workspace));

  TRY(make_folders(scratch / "out"));
  spec.mounts.push_back({.source = scratch / "out", .target = "/proctor/out", .writable = true});
  std::ranges::copy(command.mounts, std::back_inserter(spec.mounts));
  if (!command.runner_files.empty()) {
    TRY(copy_folder(command.runner_files, scratch / "runner", FileTimes::keep));
    spec.mounts.push_back({.source = scratch / "runner", .target = "/proctor/runner"});
  }
  TRY(subject.machine.sandbox().adopt(scratch));
  return spec;
}

}  // namespace

Result<Execution> execute(const Subject& subject, const Check& check, const CheckCommand& command) {
  TempFolder scratch = TRY(subject.machine.temp_folder());
  Execution execution{.scratch = std::move(scratch)};
  const Task& task = subject.ready.task;
  Environment environment = subject.ready.workspace.environment;
  environment.spec = TRY(spec_for(subject, check, command, execution));
  const auto sandbox = TRY(LiveSandbox::open(subject.machine, std::move(environment),
                                             {.limits = task.limits.resources}));
  const std::string log_name = check_file_name(check.name, "log");
  const bool keeps_log = !subject.records.empty();
  CappedLog log =
      TRY(CappedLog::create((keeps_log ? subject.records : execution.scratch.path()) / log_name));
  const UniqueFd input = TRY(memory_file(command.input));

  Command shell{.arguments = {"/bin/sh", "-c", command.script, "sh"},
                .environment = sandbox->variables(),
                .folder = subject.ready.workspace.environment.workspace,
                .input = input.get(),
                .errors = log.sink(),
                .timeout = check.timeout};
  shell.arguments.insert(shell.arguments.end(), command.args.begin(), command.args.end());
  shell.environment.insert({{"PROCTOR_REPORT", "/proctor/out/report"},
                            {"PROCTOR_RUNNER", "/proctor/runner"},
                            {"PROCTOR_BUILD", "/tmp/build"}});
  shell.output = [&](std::string_view bytes) {
    log.write(bytes);
    if (command.output) command.output(bytes);
  };
  Ending& ending = execution.ending;
  // A service may run the submission's code, so this is no error.
  if (const auto trouble = TRY(sandbox->start_services(task.environment.services))) {
    log.write(*trouble);
    execution.hindrance = trouble->substr(0, trouble->find(". Its log"));
    shell.arguments = {"/bin/sh", "-c", "exit 126"};
  }
  ending = TRY(sandbox->run(shell, subject.machine.cancellation()));
  if (ending.exceeded) {
    execution.hindrance = "it went over its " + task.limits.resources.describe(*ending.exceeded);
  }
  TRY(log.close());
  execution.evidence = {.output = log.ending(),
                        .log = keeps_log ? std::optional(log_name) : std::nullopt,
                        .log_cut = log.was_cut()};
  note_ending(execution.evidence, ending, sandbox->enforcement());
  return execution;
}

std::string describe_ending(const Execution& execution, const Check& check) {
  if (!execution.hindrance.empty()) return execution.hindrance;
  if (const auto status = execution.ending.status) {
    return fmt::format("it exited with status {}", *status);
  }
  return "it ran past its limit of " + describe_seconds(to_seconds(check.timeout));
}

}  // namespace proctor
