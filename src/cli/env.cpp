#include <algorithm>

#include <fmt/format.h>

#include "base/unicode.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/verbs.hpp"
#include "environment/inventory.hpp"
#include "environment/system.hpp"
#include "report/columns.hpp"
#include "run/provisioning.hpp"
#include "run/stored_inputs.hpp"
#include "task/pack.hpp"
#include "terms/run_marker.hpp"

namespace proctor::cli {
namespace {

bool names_a_run(const EnvOptions& options) {
  return options.tasks.size() == 1 && is_run_directory(options.tasks[0]);
}

Result<Entries> entries_named(const EnvOptions& options) {
  Entries entries;
  if (names_a_run(options)) {
    const RunDirectory run = TRY(RunDirectory::open(options.tasks[0]));
    entries = TRY(stored_entries(run));
    for (const PlannedAgent& planned : run.plan().agents) {
      if (!planned.not_tested) continue;
      std::erase_if(entries.agents, [&](const Agent& agent) { return agent.name == planned.name; });
    }
  } else {
    entries.tasks = TRY(select_tasks(options.tasks, options.task_globs));
    for (Task& task : entries.tasks) task.environment.prefers_host = options.machine.on_host();
  }
  for (const std::string& name : options.agents) entries.agents.push_back(TRY(load_agent(name)));
  return entries;
}

Result<std::vector<Provision>> provide_entries(const Machine& machine, Entries& entries,
                                               Locks locks, Shipment& shipment) {
  Progress progress;
  TRY(provide_clients(machine, entries.agents, progress, shipment));
  return provide_for(machine, entries.tasks, locks, progress, shipment);
}

Result<Exit> show_provisions(const std::vector<Provision>& provisions, Json json,
                             const Session& session) {
  std::vector<Strings> rows{{"Task", "Environment", "Digest"}};
  std::set<std::string> notes;
  Exit exit = Exit::done;
  for (const Provision& provision : provisions) {
    const PlannedEnvironment& environment = provision.environment;
    const std::string usual = environment.digest.value_or("not pinned").substr(0, 12);
    rows.push_back({provision.task, environment.system, provision.error ? "FAILED" : usual});
    json["tasks"].push_back(
        {{"task", provision.task},
         {"environment", environment},
         {"error", provision.error ? Json(provision.error->describe()) : Json()}});
    if (provision.lock_written) notes.insert("Wrote " + provision.lock_written->string());
    if (!provision.error) continue;
    notes.insert(provision.error->describe());
    exit = Exit::unfinished;
  }
  for (const std::string& note : notes) say(printable(note) + "\n");
  TRY(print(session.json ? json_document(json) : columns(rows)));
  return exit;
}

std::string describe_age(std::chrono::seconds age) {
  const auto days = static_cast<std::size_t>(std::chrono::floor<std::chrono::days>(age).count());
  return days == 0 ? "today" : counted(days, "day") + " ago";
}

Result<Exit> show_cache_entries(const std::vector<CacheEntry>& entries, std::string_view verb,
                                const Session& session) {
  std::vector<Strings> rows{{"Kind", "Digest", "Size", "Used", "Made from"}};
  Json list = Json::array();
  std::int64_t bytes = 0;
  for (const CacheEntry& entry : entries) {
    bytes += entry.bytes;
    // The other kinds are small records.
    if (entry.kind != "systems" && entry.kind != "workspaces" && entry.kind != "clients") continue;
    const std::string kind = entry.kind.substr(0, entry.kind.size() - 1);
    const System system = System::read(entry.folder).value_or(System{.digest = entry.name});
    rows.push_back({kind, entry.name.substr(0, 12), describe_size(entry.bytes / 1000 * 1000),
                    describe_age(entry.unused_for), entry.description});
    list.push_back({{"kind", kind},
                    {"digest", system.digest},
                    {"description", entry.description},
                    {"bytes", entry.bytes},
                    {"seconds_unused", entry.unused_for.count()},
                    {"packages", system.packages}});
  }
  TRY(print(session.json ? json_document({{"entries", list}, {"bytes", bytes}})
                         : fmt::format("{}{} {}.\n", list.empty() ? "" : columns(rows) + "\n", verb,
                                       describe_size(bytes / 1000 * 1000))));
  return Exit::done;
}

}  // namespace

Result<Exit> env_build(const EnvOptions& options, const Session& session) {
  if (names_a_run(options) && options.update) {
    return bad_input({}, "a run's environments are fixed by its plan", "give --update the tasks");
  }
  Entries entries = TRY(entries_named(options));
  const auto machine =
      TRY(open_machine(session, private_folders_of(entries.tasks), options.machine));
  Locks locks = options.update ? Locks::update : Locks::complete;
  if (names_a_run(options)) locks = Locks::leave;
  Shipment unused;
  return show_provisions(TRY(provide_entries(*machine, entries, locks, unused)), {}, session);
}

Result<Exit> env_export(const EnvOptions& options, const Session& session) {
  if (is_file(options.file) || is_folder(options.file)) {
    return bad_input({.file = options.file}, "this is there already", "choose a new file with -o");
  }
  Entries entries = TRY(entries_named(options));
  for (const Task& task : entries.tasks) {
    if (task.environment.pinned() != nullptr) continue;
    return bad_input({.file = task.folder / "task.toml"},
                     task.id + " runs on the host's own system, which cannot be exported",
                     "give its [environment] `debian`, `image` or `dockerfile`");
  }
  const auto machine =
      TRY(open_machine(session, private_folders_of(entries.tasks), options.machine));
  Shipment shipment;
  const auto provisions = TRY(provide_entries(*machine, entries, Locks::leave, shipment));
  if (std::ranges::any_of(provisions, [](const Provision& one) { return !!one.error; })) {
    return show_provisions(provisions, {{"file", nullptr}}, session);
  }
  TRY(export_environments(*machine, shipment, options.file));
  say(printable(fmt::format("Wrote {}\n", options.file.string())));
  return show_provisions(provisions, {{"file", options.file.string()}}, session);
}

Result<Exit> env_import(const EnvOptions& options, const Session& session) {
  const auto machine = TRY(open_machine(session, {}, options.machine));
  const Shipment shipment = TRY(import_environments(*machine, options.file));
  std::vector<CacheEntry> entries = TRY(list_cache(machine->cache()));
  std::erase_if(entries, [&](const CacheEntry& entry) {
    return !shipment.entries.contains(fmt::format("{}/{}", entry.kind, entry.name));
  });
  return show_cache_entries(entries, "Imported", session);
}

Result<Exit> env_list(const Session& session) {
  return show_cache_entries(TRY(list_cache(TRY(Cache::open()))), "The cache holds", session);
}

Result<Exit> env_prune(const EnvOptions& options, const Session& session) {
  const std::chrono::days unused_for(options.all ? 0 : options.days);
  return show_cache_entries(TRY(prune_cache(TRY(Cache::open()), unused_for)), "Freed", session);
}

}  // namespace proctor::cli
