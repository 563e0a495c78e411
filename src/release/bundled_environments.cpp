#include "release/bundled_environments.hpp"

#include "base/files.hpp"
#include "environment/workspace.hpp"
#include "release/manifest.hpp"
#include "run/provisioning.hpp"

namespace proctor {

Result<> bundle_environments(const Machine& machine, std::vector<Task> tasks,
                             const fs::path& bundle, SecretSearch& secrets, Observer& observer) {
  for (const Task& task : tasks) {
    if (task.environment.pinned() != nullptr) continue;
    return bad_input({}, task.id + " ran on the host's own system, which cannot be exported",
                     "leave --with-env out, or run it again in a pinned environment");
  }
  Shipment shipment;
  const auto provisions = TRY(provide_for(machine, tasks, Locks::leave, observer, shipment));
  for (const Provision& provision : provisions) {
    if (provision.error) return Failure(provision.error->while_doing(provision.task));
  }
  for (const std::string& entry : shipment.entries) {
    // Libraries are full of sample keys.
    TRY(secrets.search(machine.cache().root() / entry, fs::path(environments_file) / entry,
                       SecretSearch::Depth::known_values));
  }
  return export_environments(machine, shipment, bundle / environments_file);
}

Result<bool> renew_imported_workspace(const Machine& machine, const Task& task,
                                      const Shipment& imported) {
  const std::string source = TRY(digest_task(task)).source;
  const Baseline baseline = TRY(prepare_workspace(machine, task, source)).baseline;
  const fs::path folder = baseline.tree.parent_path();
  if (!imported.entries.contains(folder.lexically_relative(machine.cache().root()))) return false;
  if (!task.environment.has_setup()) {
    TRY(machine.cache().discard(folder));
    return false;
  }
  // git reads the repository on the host, so it must be one that proctor made.
  const ScanRules rules{.known = &baseline.before_setup, .include = task.include};
  const Scan scan = TRY(scan_workspace(baseline.tree, rules));
  for (const Entry& entry : TRY(list_folder(folder))) {
    if (entry.type != Entry::Type::folder) TRY(remove_path(folder / entry.path));
  }
  TRY(make_repository(baseline.tree, scan));
  TRY(save_baseline(folder, scan, baseline.before_setup));
  TRY(machine.sandbox().adopt(baseline.tree));
  return true;
}

}  // namespace proctor
