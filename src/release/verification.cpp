#include "release/verification.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "record/shards.hpp"
#include "release/bundled_inputs.hpp"
#include "release/grading_audit.hpp"
#include "release/record_audit.hpp"
#include "release/signature.hpp"
#include "release/table_audit.hpp"

namespace proctor {
namespace {

constexpr std::size_t largest_manifest = 1024 * mebibyte;
constexpr double most_planned_trials = 1e7;

Result<Strings> read_published_plans(const Strings& given) {
  Strings digests;
  for (const std::string& text : given) {
    std::string digest = lower_case(trim(text));
    if (digest.starts_with("sha256:")) digest.erase(0, digest.find(':') + 1);
    if (digest.size() != 64 || digest.find_first_not_of("0123456789abcdef") != std::string::npos) {
      return bad_input({}, fmt::format("--plan: \"{}\" is not a digest", text),
                       "give all 64 digits that `proctor run` printed");
    }
    digests.push_back(digest);
  }
  return digests;
}

void audit_files(const FileDigests& listed, const FileDigests& found, Audit& audit) {
  for (const auto& [path, digest] : listed) {
    const auto actual = found.find(path);
    if (actual == found.end()) {
      audit.blame("file", path, "the manifest lists this, and it is missing");
    } else if (actual->second.type != digest.type) {
      audit.blame("file", path,
                  fmt::format("this is a {} where the manifest has a {}; copy a bundle with tar, "
                              "which keeps links and modes",
                              actual->second.type, digest.type));
    } else if (actual->second != digest) {
      audit.blame("file", path, "its digest is not the one in the manifest");
    }
  }
  for (const auto& [path, digest] : found) {
    if (!listed.contains(path)) audit.blame("file", path, "the manifest does not list this");
  }
  if (!audit.has_fault("file"))
    audit.checked.push_back("the digests of " + counted(found.size(), "file"));
}

Result<> audit_signature(const std::string& manifest, const std::optional<SigningKey>& trusted,
                         Audit& audit) {
  const auto signature = read_untrusted_file(audit.bundle / signature_file, mebibyte);
  if (!signature && !trusted && !is_file(audit.bundle / signer_file)) {
    audit.not_checked.emplace_back("who published the bundle: it is not signed");
    return {};
  }
  if (!signature) {
    audit.blame("signature", signature_file, "the signature is missing");
    return {};
  }
  const Result<SigningKey> key =
      trusted ? *trusted : SigningKey::read_public(audit.bundle / signer_file);
  if (!key) return audit.blame("signature", signer_file, key.error());
  if (!key->made(*signature, manifest)) {
    audit.blame("signature", signature_file,
                fmt::format("the key {} did not sign this manifest", key->fingerprint()));
    return {};
  }
  audit.signer = key->fingerprint();
  audit.checked.push_back("the signature, by the key " + key->fingerprint());
  if (!trusted)
    audit.not_checked.emplace_back("whose key that is: give the publisher's with --key");
  return {};
}

// Gives the runs that can be read.
Result<std::vector<RunDirectory>> open_bundled_runs(const Manifest& manifest, Audit& audit) {
  std::vector<RunDirectory> runs;
  if (manifest.plans.empty()) audit.blame("manifest", manifest_file, "it names no run");
  for (std::size_t i = 0; i < manifest.plans.size(); ++i) {
    const fs::path folder = audit.bundle / bundled_run_folder(i);
    Result<RunDirectory> run = RunDirectory::open(folder);
    if (!run) {
      TRY(audit.blame("plan", folder, run.error()));
      continue;
    }
    const Plan& plan = run->plan();
    double planned = 0;
    for (const PlannedAgent& agent : plan.agents)
      planned += std::abs(static_cast<double>(agent.replicates));
    if (planned * static_cast<double>(plan.tasks.size() + 1) > most_planned_trials) {
      audit.blame("plan", folder / "plan.json", "it has more trials than any run could");
      continue;
    }
    if (run->plan_digest() != manifest.plans[i]) {
      audit.blame("plan", folder / "plan.json", "this is not the plan that the manifest names");
    }
    audit.plans.push_back(run->plan_digest());
    runs.push_back(std::move(*run));
  }
  return runs;
}

// Says whether the plans are the published ones.
bool audit_published_plans(const std::vector<RunDirectory>& runs, const Strings& published,
                           Audit& audit) {
  if (published.empty()) {
    audit.not_checked.emplace_back(
        "that the plan came before the results: give the digest that was published then with "
        "--plan");
    return true;
  }
  const std::size_t before = audit.faults.size();
  for (const RunDirectory& run : runs) {
    if (std::ranges::count(published, run.plan_digest()) > 0) continue;
    const auto& origin = run.plan().regraded_from;
    audit.blame("plan", run.path() / "plan.json",
                fmt::format("its digest, {}, is not one that --plan gives{}", run.plan_digest(),
                            origin ? "; it is a regrading of " + *origin : ""));
  }
  for (const std::string& digest : published) {
    if (std::ranges::count(audit.plans, digest) > 0) continue;
    audit.blame("plan", manifest_file, "the bundle holds no run of the plan " + digest);
  }
  if (audit.faults.size() > before) return false;
  audit.checked.emplace_back("that each plan is the one that was published");
  return true;
}

Result<> audit_records(const std::vector<RunDirectory>& runs, const Withheld& withheld,
                       Audit& audit) {
  for (const RunDirectory& run : runs) {
    for (const PlannedAgent& agent : run.plan().agents) {
      const Result<> bundled = expect_bundled_agent(run, agent);
      if (!bundled) TRY(audit.blame("agent", run.inputs() / "agents", bundled.error()));
    }
    for (const std::string& name : missing_trials(run)) {
      audit.blame("trial", run.path(), fmt::format("the planned trial {} is missing", name));
    }
    TRY(audit_trials(run, withheld, audit));
  }
  for (const std::string& missing : missing_shards(runs)) audit.blame("trial", "runs", missing);
  if (!audit.has_fault("trial")) audit.checked.emplace_back("that no planned trial is missing");
  return {};
}

void state_limits(const std::vector<RunDirectory>& runs, const Withheld& withheld, Audit& audit) {
  Strings& limits = audit.not_checked;
  limits.emplace_back("that an agent wrote each patch, unaided and in the stated way");
  limits.emplace_back("time, tokens and cost");
  limits.emplace_back("why a trial was cut short, void or struck, and what a reviewer recorded");
  const auto any_plan = [&](const auto& holds) {
    return std::ranges::any_of(runs, [&](const RunDirectory& run) { return holds(run.plan()); });
  };
  if (any_plan([](const Plan& plan) { return !plan.judges.empty(); })) {
    limits.emplace_back("a judge's replies: the recorded votes were only counted again");
  }
  if (any_plan([](const Plan& plan) { return plan.kind == "outside"; })) {
    limits.emplace_back("that all outside work was recorded: no plan listed it beforehand");
  }
  const auto state = [&](const Strings& ids, std::string_view what) {
    if (ids.empty()) return;
    limits.push_back(fmt::format("any verdict on {} {}: {}", counted(ids.size(), "task"), what,
                                 abridge(join(ids, ", "), 400)));
  };
  state(withheld.tasks, "withheld whole");
  state(withheld.checks, "whose checks are withheld");
}

}  // namespace

Result<Audit> verify_bundle(const VerifyRequest& request, const Cancellation& cancellation,
                            Observer& observer) {
  const Strings published = TRY(read_published_plans(request.plans));
  std::optional<SigningKey> key;
  if (!request.key.empty()) key = TRY(SigningKey::read_public(request.key));
  Audit audit{.bundle = real_path(request.bundle)};
  const auto text = read_untrusted_file(audit.bundle / manifest_file, largest_manifest);
  if (!text) {
    return bad_input({.file = request.bundle}, "this is not a bundle: it has no manifest.json",
                     "give a folder that `proctor release` wrote, unpacked");
  }
  const Json json = parse_json(*text).value_or(Json());
  if (const std::int64_t format = integer_member(json, "format"); format > bundle_format) {
    return bad_input(
        {.file = request.bundle / manifest_file},
        fmt::format("this proctor reads formats up to {}, not {}", bundle_format, format),
        "upgrade proctor");
  }
  const Result<Manifest> manifest = manifest_from(json, manifest_file);
  const Result<FileDigests> files = digest_bundle(audit.bundle);
  if (!manifest) TRY(audit.blame("manifest", manifest_file, manifest.error()));
  if (!files) TRY(audit.blame("file", "", files.error()));
  if (!manifest || !files) return audit;

  audit_files(manifest->files, *files, audit);
  TRY(audit_signature(*text, key, audit));
  const std::vector<RunDirectory> runs = TRY(open_bundled_runs(*manifest, audit));
  if (runs.empty() || runs.size() != manifest->plans.size()) return audit;
  const bool is_published = audit_published_plans(runs, published, audit);
  TRY(audit_records(runs, manifest->withheld, audit));
  TRY(audit_tables(*manifest, *files, audit));
  if (!is_published || audit.has_fault("signature")) {
    audit.not_checked.emplace_back(
        "any patch: nothing is run from a bundle that is not the one meant");
    return audit;
  }
  TRY(audit_grading(request, runs, manifest->withheld, cancellation, observer, audit));
  if (audit.regraded > 0 && !audit.has_fault("verdict")) {
    audit.checked.push_back(
        fmt::format("{}, by grading each patch again",
                    counted(static_cast<std::size_t>(audit.regraded), "verdict")));
  }
  state_limits(runs, manifest->withheld, audit);
  return audit;
}

}  // namespace proctor
