#include "sandbox/mount_table.hpp"

#include "base/installation.hpp"
#include "sandbox/layers.hpp"

namespace proctor {
namespace {

using MountKind = MountEntry::Kind;

class TableMaker {
 public:
  TableMaker(const Sandbox& sandbox, const Scratch& scratch)
      : sandbox_(&sandbox), scratch_(&scratch) {}

  Result<MountTable> make(const SandboxSpec& spec, Backing backing) {
    auto& entries = table_.entries;
    if (spec.system.empty()) {
      for (const char* target : {"/tmp", "/var/tmp", sandbox_home}) {
        entries[target] = backing == Backing::disk ? TRY(copy_of({})) : in_memory();
      }
    } else {
      // A mount cannot be renamed, so nothing can take the place of what is mounted in it.
      entries["/proctor"] = in_memory();
      entries["/etc/hosts"] = TRY(copy_of_hosts(spec.system));
    }
    entries[init_path] = {.sources = {helper_program("proctor-init")}};
    for (const LayeredMount& mount : spec.layered_mounts) {
      entries[mount.target] =
          TRY(sandbox_->has_overlays() && mount.overlay ? overlay_of(mount.layers)
                                                        : copy_of(mount.layers));
    }
    for (const Mount& mount : spec.mounts) {
      entries[mount.target] = {.kind = mount.writable ? MountKind::writable : MountKind::read_only,
                               .sources = {mount.source}};
    }
    for (const std::string& folder : spec.masked) entries[folder] = in_memory();
    return std::move(table_);
  }

 private:
  static MountEntry in_memory() { return {.kind = MountKind::memory}; }

  Result<fs::path> new_folder() {
    table_.made.push_back(TRY(scratch_->folder()));
    return table_.made.back().path();
  }

  Result<MountEntry> overlay_of(const std::vector<Layer>& layers) {
    MountEntry entry{.kind = MountKind::overlay};
    for (const Layer& layer : layers) {
      if (!layer.removed.empty()) {
        const fs::path marks = TRY(new_folder());
        TRY(write_whiteouts(layer.removed, marks));
        TRY(sandbox_->adopt(marks));
        entry.sources.push_back(marks);
      }
      entry.sources.push_back(layer.folder);
    }
    return entry;
  }

  Result<MountEntry> copy_of(const std::vector<Layer>& layers) {
    const fs::path copy = TRY(new_folder());
    for (const Layer& layer : layers) TRY(apply_layer(layer, copy));
    TRY(sandbox_->adopt(copy));
    return MountEntry{.kind = MountKind::writable, .sources = {copy}};
  }

  // An engine would put one there that only its own root may change.
  Result<MountEntry> copy_of_hosts(const fs::path& system) {
    const fs::path folder = TRY(new_folder());
    TRY(copy_path(system / "etc", folder, "hosts"));
    TRY(sandbox_->adopt(folder));
    return MountEntry{.kind = MountKind::writable, .sources = {folder / "hosts"}};
  }

  const Sandbox* sandbox_;
  const Scratch* scratch_;
  MountTable table_;
};

}  // namespace

Result<MountTable> make_mount_table(const SandboxSpec& spec, const Sandbox& sandbox,
                                    const Scratch& scratch, Backing backing) {
  return TableMaker(sandbox, scratch).make(spec, backing);
}

}  // namespace proctor
