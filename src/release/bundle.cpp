#include "release/bundle.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "record/provenance.hpp"
#include "record/shards.hpp"
#include "release/bundled_environments.hpp"
#include "release/bundled_inputs.hpp"
#include "release/draft_bundle.hpp"
#include "release/record_audit.hpp"
#include "release/signature.hpp"
#include "release/tables.hpp"
#include "release/withholding.hpp"
#include "run/stored_inputs.hpp"
#include "tree/baseline.hpp"

namespace proctor {
namespace {

Failure folder_is_taken(const fs::path& output) {
  return bad_input({.file = output}, "this is there already, and is not an empty folder",
                   "choose a new folder with -o");
}

Result<> expect_room(const ReleaseRequest& request) {
  std::error_code error;
  if (fs::exists(request.output, error) &&
      !(is_folder(request.output) && fs::is_empty(request.output, error))) {
    return folder_is_taken(request.output);
  }
  for (const fs::path& run : request.runs) {
    if (!is_within(real_path(request.output), real_path(run))) continue;
    return bad_input({.file = request.output}, "this lies within a run that it is to hold",
                     "choose another folder with -o");
  }
  return RunDirectory::expect_free(request.output);
}

// So that nobody publishes what `verify` would refuse.
Result<> expect_sound(const RunDirectory& run, bool partial) {
  Audit audit;
  TRY(audit_trials(run, Withheld(), audit));
  const Strings missing = missing_trials(run);
  if (!audit.faults.empty()) {
    const Fault& fault = audit.faults.front();
    return bad_input({.file = fault.path}, fault.message, "restore the run from a copy");
  }
  if (partial || missing.empty()) return {};
  return bad_input({.file = run.path()},
                   fmt::format("the run lacks {}, such as {}",
                               counted(missing.size(), "planned trial"), missing.front()),
                   "finish it with `proctor resume`; or give --partial, and `verify` will name "
                   "each as missing");
}

Result<std::vector<RunDirectory>> open_for_release(const ReleaseRequest& request) {
  std::vector<RunDirectory> runs;
  for (const fs::path& path : request.runs) {
    RunDirectory run = TRY(RunDirectory::open(path));
    if (std::ranges::count(runs, run.plan_digest(), &RunDirectory::plan_digest) > 0) {
      return bad_input({.file = path}, "this run is given twice", "name each run once");
    }
    TRY(expect_sound(run, request.partial));
    runs.push_back(std::move(run));
  }
  if (const Strings missing = missing_shards(runs); !missing.empty() && !request.partial) {
    return bad_input({}, join(missing, "; "),
                     "name every shard; or give --partial, and `verify` will say what is missing");
  }
  return runs;
}

// By the run's position.
Result<std::map<std::size_t, std::string>> labels_of(const ReleaseRequest& request) {
  std::map<std::size_t, std::string> labels;
  for (const auto& [label, paths] : {std::pair("vendor-submitted", request.vendors),
                                     std::pair("reproduced", request.reproduced)}) {
    for (const fs::path& path : paths) {
      const auto run = std::ranges::find(request.runs, real_path(path), real_path);
      if (run != request.runs.end() && labels.emplace(run - request.runs.begin(), label).second)
        continue;
      return bad_input({.file = path},
                       "this is not one of the runs to release, or is labelled twice",
                       "name it among the runs, and once after --vendor or --reproduced");
    }
  }
  return labels;
}

Result<> add_commits(const std::vector<Task>& tasks, const fs::path& bundle, SecretSearch& secrets,
                     const Cancellation& cancellation) {
  for (const Task& task : tasks) {
    const fs::path pack = commit_pack(task.source.commit);
    if (task.source.git.empty() || is_file(bundle / pack)) continue;
    const TempFolder scratch = TRY(TempFolder::create(bundle));
    TRY(pack_commit(task, bundle, scratch.path(), cancellation));
    TRY(secrets.search(scratch.path() / "tree", pack, SecretSearch::Depth::lookalikes_too));
  }
  return {};
}

Result<> expect_no_secrets(const SecretSearch& secrets) {
  return secrets.expect_none_in(
      "the bundle",
      "revoke it, and leave its task out with --withhold; or if it only looks like "
      "one, give its path to --not-secret");
}

Result<> add_tables(const fs::path& bundle, const Manifest& manifest) {
  const Tables tables = TRY(compute_tables(bundle, manifest));
  for (const auto& [path, text] : tables.files) {
    TRY(make_folders((bundle / path).parent_path()));
    TRY(write_file(bundle / path, text));
  }
  return {};
}

Result<> seal(const fs::path& bundle, const std::optional<SigningKey>& key, Released& released) {
  if (key) TRY(write_file(bundle / signer_file, key->public_pem()));
  released.manifest.files = TRY(digest_bundle(bundle));
  const std::string text = manifest_text(released.manifest);
  released.digest = sha256(text);
  TRY(write_file(bundle / manifest_file, text));
  if (key) {
    const std::string signature = TRY(key->sign(text));
    TRY(write_file(bundle / signature_file, signature));
    released.signer = key->fingerprint();
  }
  return level_file_times(bundle);
}

}  // namespace

Result<Released> write_bundle(const ReleaseRequest& request, const Machine* machine,
                              const Cancellation& cancellation, Observer& observer) {
  TRY(expect_room(request));
  std::optional<SigningKey> key;
  if (!request.key.empty()) key = TRY(SigningKey::read_private(request.key));
  const std::vector<RunDirectory> runs = TRY(open_for_release(request));
  const std::map<std::size_t, std::string> labels = TRY(labels_of(request));
  Released released{.manifest = {.proctor_version = std::string(proctor_version())}};
  Manifest& manifest = released.manifest;
  manifest.withheld = TRY(choose_withheld(runs, request.withhold));

  DraftBundle draft = TRY(DraftBundle::begin(request.output));
  const fs::path bundle = draft.folder().path();
  std::vector<Task> open_tasks;
  std::vector<Task> gradable_tasks;
  for (const RunDirectory& run : runs) {
    if (cancellation.cancelled()) return interrupted();
    for (const Task& task : TRY(stored_entries(run)).tasks) {
      if (!manifest.withheld.has_whole(task.id)) open_tasks.push_back(task);
      if (!manifest.withheld.has_any_of(task.id)) gradable_tasks.push_back(task);
    }
    TRY(copy_run(run, bundle, bundled_run_folder(manifest.plans.size()), manifest.withheld));
    manifest.plans.push_back(run.plan_digest());
  }
  for (const auto& [position, label] : labels) {
    const RunDirectory copy = TRY(RunDirectory::open(bundle / bundled_run_folder(position)));
    TRY(label_run(copy, label));
    TRY(remove_path(copy.path() / "unfinished"));
  }
  manifest.scorecards = TRY(bundle_scorecards(runs, request.scorecards, bundle));
  TRY(add_tables(bundle, manifest));

  SecretSearch secrets(runs, request.not_secret);
  TRY(secrets.search(bundle, "", SecretSearch::Depth::lookalikes_too));
  TRY(add_commits(open_tasks, bundle, secrets, cancellation));
  TRY(expect_no_secrets(secrets));
  if (machine != nullptr && !gradable_tasks.empty()) {
    TRY(bundle_environments(*machine, std::move(gradable_tasks), bundle, secrets, observer));
    TRY(expect_no_secrets(secrets));
  }
  TRY(seal(bundle, key, released));
  if (cancellation.cancelled()) return interrupted();
  if (!TRY(draft.folder().move_to(real_path(request.output))))
    return folder_is_taken(request.output);
  return released;
}

}  // namespace proctor
