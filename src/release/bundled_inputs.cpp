#include "release/bundled_inputs.hpp"

#include <fcntl.h>

#include <fmt/format.h>

#include "agent/definition.hpp"
#include "base/files.hpp"
#include "run/stored_inputs.hpp"
#include "task/contents.hpp"
#include "task/pack.hpp"
#include "tree/export.hpp"
#include "tree/git.hpp"

namespace proctor {
namespace {

constexpr const char* ask_the_publisher = "get the bundle again from its publisher";

// Each pointer names a path, relative to the file, that must stay beneath the file's folder.
Result<> expect_paths_inside(const Json& settings, const Strings& pointers, const fs::path& file) {
  const Json flat = settings.flatten();
  for (const std::string& pointer : pointers) {
    const fs::path named = real_path(file.parent_path() / text_member(flat, pointer));
    if (is_within(named, file.parent_path())) continue;
    return bad_input({.file = file},
                     fmt::format("`{}` names a path outside the bundle", pointer.substr(1)),
                     ask_the_publisher);
  }
  return {};
}

// A commit's id vouches for its files, so the pack need not be trusted.
Result<fs::path> unpack_commit(const fs::path& bundle, const std::string& commit,
                               const fs::path& scratch) {
  const fs::path pack = bundle / commit_pack(commit);
  const bool is_id =
      commit.size() == 40 && commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  if (!is_id || !is_file(pack)) {
    return bad_input({}, "the bundle lacks the task's commit", ask_the_publisher);
  }
  fs::path repository = scratch / commit;
  if (is_folder(repository)) return repository;
  const Git git = TRY(Git::create(repository));
  const UniqueFd stream = TRY(open_file(pack, O_RDONLY));
  if (TRY(git.attempt({"index-pack", "--stdin"}, {.input = stream.get()})).status != 0) {
    return bad_input({.file = pack}, "this file is damaged", ask_the_publisher);
  }
  return repository;
}

// A task of the run's own making takes its files from `inputs/sources`, a commit or its image.
Result<> confine_source(Json& settings, const fs::path& bundle, const fs::path& scratch) {
  const Json source = member(settings, "source");
  if (source.contains("image") || settings.contains("harbor")) return {};
  if (source.contains("git")) {
    settings["source"]["git"] =
        TRY(unpack_commit(bundle, text_member(source, "commit"), scratch)).string();
    return {};
  }
  const std::string path = text_member(source, "path");
  const std::string name = fs::path(path).filename();
  if (is_plain_relative(name) && path == "../../sources/" + name) return {};
  return bad_input({}, "`source/path` names a path outside the bundle", ask_the_publisher);
}

}  // namespace

fs::path commit_pack(const std::string& commit) {
  return fs::path("commits") / (file_name_for(commit) + ".pack");
}

Result<> pack_commit(const Task& task, const fs::path& bundle, const fs::path& scratch,
                     const Cancellation& cancellation) {
  const TaskSource& source = task.source;
  TRY(export_commit({.repository = source.git, .name = source.commit, .place = source.place},
                    scratch / "tree", scratch, cancellation));
  const Git git = TRY(Git::create(scratch / "export.git"));
  const std::string objects =
      TRY(git.run({"rev-list", "--objects", "--no-object-names", source.commit + "^{tree}"}));
  const UniqueFd list = TRY(memory_file(source.commit + "\n" + objects));
  const fs::path file = bundle / commit_pack(source.commit);
  TRY(make_folders(file.parent_path()));
  const UniqueFd pack = TRY(open_file(file, O_WRONLY | O_CREAT | O_TRUNC));
  Result<> written;
  const Sink output = [&](std::string_view bytes) {
    if (written) written = write_all(pack.get(), bytes, file);
  };
  // With no deltas, the bytes do not depend on how the repository was stored.
  TRY(git.run({"pack-objects", "--stdout", "--quiet", "--window=0", "--no-reuse-object"},
              {.input = list.get(), .output = output, .cancellation = &cancellation}));
  return written;
}

Result<Task> load_bundled_task(const fs::path& bundle, const RunDirectory& run,
                               const PlannedTask& planned, const fs::path& scratch) {
  const fs::path folder = copied_task_folder(run.inputs(), planned.id);
  const fs::path file = folder / "task.toml";
  TomlDocument document = TRY(read_toml_file(file));
  TRY(expect_paths_inside(document.values, {"/source/patch", "/environment/dockerfile"}, file));
  TRY(confine_source(document.values, bundle, scratch));
  Task task = TRY(load_task_as(folder, document));
  if (TRY(digest_task(task)).whole != planned.digest) {
    return bad_input({.file = folder}, "this is not the task that the plan names",
                     ask_the_publisher);
  }
  task.environment.prefers_host = !planned.environment.pinned;
  return task;
}

Result<> expect_bundled_agent(const RunDirectory& run, const PlannedAgent& planned) {
  // Neither has a file: a control is built in, and outside work came from no agent of ours.
  if (planned.control || planned.digest.empty()) return {};
  const fs::path file = copied_agent_file(run.inputs(), planned.name);
  const Json settings = TRY(read_toml_file(file)).values;
  TRY(expect_paths_inside(settings, {"/files", "/home", "/workspace", "/model/ca_file"}, file));
  // A run's copy has what it inherited written in.
  if (!settings.contains("extends")) {
    const Agent agent = TRY(load_agent_file(file));
    if (TRY(digest_agent(agent)) == planned.digest) return {};
  }
  return bad_input({.file = file.parent_path()}, "this is not the agent that the plan names",
                   ask_the_publisher);
}

}  // namespace proctor
