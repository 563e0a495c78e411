#include "grade/harbor_verifier.hpp"

#include <fmt/format.h>

#include "base/capped_log.hpp"
#include "grade/evidence.hpp"
#include "grade/reward.hpp"
#include "model/redactor.hpp"
#include "task/harbor_task.hpp"

namespace proctor {
namespace {

constexpr std::uint64_t most_kept_bytes = 256 * mebibyte;

// Whatever the agent put in their places, these become folders.
constexpr const char* mount_point_script = R"sh(for folder; do
  [ -d "$folder" ] && [ ! -L "$folder" ] || { rm -f "$folder"; mkdir -p "$folder"; } || exit
done)sh";

// Takes a path, where to put its copy, then the patterns to leave out.
constexpr const char* copying_script = R"sh(from=$1 to=$2; shift 2
[ -e "$from" ] || exit 0
[ -d "$from" ] || { mkdir -p "$(dirname "$to")" && exec cp -pL "$from" "$to"; }
mkdir -p "$to" && cp -pRP "$from/." "$to" && cd "$to" || exit
for pattern; do find . -mindepth 1 -path "*/${pattern#./}" -prune -exec rm -rf {} + || exit; done)sh";

std::vector<HarborArtifact> artifacts_of(const HarborStep& step) {
  std::vector<HarborArtifact> artifacts{
      {.source = "/logs/artifacts", .destination = "logs/artifacts"}};
  std::ranges::copy(step.artifacts, std::back_inserter(artifacts));
  return artifacts;
}

enum class Direction : std::uint8_t { out, in };

// An artifact that cannot be copied is only missing, which is for the tests to judge.
Result<> move_artifacts(const HarborVerifier& verifier, const HarborBox& box, LiveSandbox& sandbox,
                        Direction direction, Strings& notes) {
  for (const HarborArtifact& artifact : artifacts_of(verifier.step)) {
    HarborBox::Job job{.script = copying_script,
                       .arguments = {artifact.source, fmt::format("{}/{}", harbor_handover_folder,
                                                                  artifact.destination)},
                       .views = {{verifier.own + "/artifacts", harbor_handover_folder}}};
    if (direction == Direction::in) {
      std::swap(job.arguments[0], job.arguments[1]);
    } else {
      std::ranges::copy(artifact.exclude, std::back_inserter(job.arguments));
    }
    if (TRY(box.run(sandbox, job)).status != 0) {
      notes.push_back(fmt::format("the artifact {} could not be copied", artifact.source));
    }
  }
  return {};
}

Result<> collect_artifacts(const HarborVerifier& verifier, const HarborBox& box,
                           LiveSandbox& sandbox, Strings& notes) {
  for (const HarborCollector& collector : verifier.step.collectors) {
    if (TRY(box.run(sandbox, {.script = collector.command, .phase = collector.phase})).status == 0)
      continue;
    notes.push_back("this command of [[verifier.collect]] failed: " +
                    abridge(collector.command, 100));
  }
  return move_artifacts(verifier, box, sandbox, Direction::out, notes);
}

// A zero that follows from the operator's network is not the agent's. The host must be one that the
// tests name, or else the code under test could void its own failure.
std::optional<Visit> unreached_host(const HarborVerifier& verifier,
                                    const std::vector<Visit>& visits) {
  for (const Visit& visit : visits) {
    if (!visit.allowed || visit.note.empty()) continue;
    const std::string address = "://" + visit.host.substr(0, visit.host.rfind(':'));
    for (const fs::path& folder : {verifier.task.harbor->folder, verifier.step.folder}) {
      if (read_text_file(folder / "tests/test.sh").value_or("").contains(address)) return visit;
    }
  }
  return std::nullopt;
}

Result<Rewards> rewards_after(const HarborVerifier& verifier, const Evidence& evidence,
                              const std::vector<Visit>& visits) {
  if (evidence.exceeded)
    return failure(fmt::format("it went over its {} limit", *evidence.exceeded));
  if (evidence.timed_out) {
    return failure("it ran past its limit of " +
                   describe_seconds(to_seconds(verifier.step.verifier.timeout)));
  }
  Rewards rewards = TRY(read_rewards(verifier.private_files / verifier.own / "logs"));
  const std::optional<Visit> missed =
      is_full(rewards) ? std::nullopt : unreached_host(verifier, visits);
  if (!missed) return rewards;
  return failure(
      fmt::format("it needs {}, which cannot be reached: {}", missed->host, missed->note));
}

Result<> run_test_script(const HarborVerifier& verifier, const HarborBox& box, LiveSandbox& sandbox,
                         CheckResult& result) {
  const HarborStep& step = verifier.step;
  Evidence& evidence = result.evidence;
  HarborBox::Job job{.script = "chmod +x /tests/test.sh; /tests/test.sh",
                     .phase = step.verifier,
                     .views = {{verifier.own + "/logs", "/logs/verifier"}}};
  if (!step.image_has_tests) job.views.emplace_back(verifier.own + "/tests", "/tests");
  TRY(box.run(sandbox,
              {.script = mount_point_script, .arguments = {"/logs", "/logs/verifier", "/tests"}}));

  evidence.log = check_file_name(result.name, "log");
  CappedLog log = TRY(CappedLog::create(verifier.records / *evidence.log));
  Redactor redactor(host_values_of(verifier.task));
  job.output = [&](std::string_view bytes) { log.write(redactor.feed(bytes)); };
  std::vector<Visit> visits = TRY(sandbox.change_network(step.verifier.network));
  const Ending ending = TRY(box.run(sandbox, job));
  std::ranges::move(TRY(sandbox.change_network(verifier.task.harbor->environment.network)),
                    std::back_inserter(visits));
  log.write(redactor.finish());
  TRY(log.close());

  note_ending(evidence, ending, sandbox.enforcement());
  evidence.log_cut = log.was_cut();
  const Result<Rewards> rewards = rewards_after(verifier, evidence, visits);
  evidence.verifier = {.rewards = rewards.value_or(Rewards()),
                       .mode = step.separate ? "separate" : "shared",
                       .network = step.verifier.network.json(),
                       .visits = std::move(visits)};
  result.decided = rewards.has_value();
  result.passed = rewards && is_full(*rewards);
  result.score = rewards ? score_of(*rewards) : 0;
  evidence.summary =
      rewards ? describe_rewards(*rewards)
              : "no reward: " + redacted(rewards.error().cause, host_values_of(verifier.task));
  if (!result.passed) evidence.output = log.ending();
  return {};
}

Result<> run_separately(const HarborVerifier& verifier, const HarborEnvironment& settings,
                        CheckResult& result) {
  const HarborBox box =
      TRY(HarborBox::of(verifier.machine, verifier.task, settings, settings.recipe));
  Environment environment = box.system().environment;
  environment.spec.masked.emplace_back(harbor_handover_folder);
  const auto sandbox =
      TRY(box.start(std::move(environment), verifier.private_files,
                    {.network_log = verifier.records / "network.jsonl", .has_room = true}));
  TRY(move_artifacts(verifier, box, *sandbox, Direction::in, result.evidence.notes));
  return run_test_script(verifier, box, *sandbox, result);
}

// Only plain files are kept, since a link in a record could lead a reader anywhere.
Result<> keep_folder(const fs::path& from, const fs::path& to, const Strings& secrets,
                     Strings& notes) {
  std::uint64_t room = most_kept_bytes;
  Strings left_out;
  const Result<> walked = walk_folder(from, [&](const Entry& entry) -> Result<bool> {
    if (entry.type == Entry::Type::folder) return true;
    const std::optional<std::string> bytes =
        read_untrusted_file(from / entry.path, std::min<std::uint64_t>(room, 64 * mebibyte));
    if (!bytes) {
      left_out.push_back(entry.path);
      return false;
    }
    room -= std::min<std::uint64_t>(room, bytes->size() + (4 * kibibyte));
    TRY(make_folders((to / entry.path).parent_path()));
    TRY(write_file(to / entry.path, redacted(*bytes, secrets)));
    return false;
  });
  if (!walked) left_out.push_back(walked.error().cause);
  if (!left_out.empty()) {
    notes.push_back(fmt::format("not kept in {}: {}", to.filename().string(),
                                abridge(join(left_out, ", "), 300)));
  }
  return {};
}

}  // namespace

Result<> HarborVerifier::stage(const HarborBox& agents) const {
  const fs::path folder = private_files / own;
  for (const char* part : {"artifacts", "logs"}) TRY(make_folders(folder / part));
  // Harbor lays the tests over whatever the image has there.
  const fs::path in_image = real_path(agents.system().environment.root) / "tests";
  if (real_path(in_image) == in_image) TRY(stage_scripts(in_image, folder / "tests", "test.sh"));
  TRY(stage_scripts(task.harbor->folder / "tests", folder / "tests", "test.sh"));
  return step.name.empty() ? Result<>()
                           : stage_scripts(step.folder / "tests", folder / "tests", "test.sh");
}

Result<CheckResult> HarborVerifier::run(const HarborBox& agents, LiveSandbox& sandbox) const {
  const auto started = Clock::now();
  CheckResult result{.name = name(),
                     .kind = "verifier",
                     .required = step.name.empty(),
                     .strength = Strength::container};
  Strings& notes = result.evidence.notes;
  if (step.separate) {
    TRY(collect_artifacts(*this, agents, sandbox, notes));
    TRY(run_separately(*this, *step.separate, result));
  } else {
    // Shared tests may add to the artifacts, and must not see what a collector does.
    TRY(run_test_script(*this, agents, sandbox, result));
    TRY(collect_artifacts(*this, agents, sandbox, notes));
  }
  result.seconds = seconds_since(started);
  return result;
}

Result<> HarborVerifier::keep_files(Evidence& evidence) const {
  const Strings secrets = host_values_of(task);
  TRY(keep_folder(private_files / own / "logs", records / check_file_name(name(), "logs"), secrets,
                  evidence.notes));
  return keep_folder(private_files / own / "artifacts",
                     records / check_file_name(name(), "artifacts"), secrets, evidence.notes);
}

}  // namespace proctor
