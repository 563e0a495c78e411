#include "environment/transfer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <fmt/format.h>

#include "base/archive.hpp"
#include "base/files.hpp"
#include "environment/system.hpp"

namespace proctor {
namespace {

constexpr int shipment_format = 1;
constexpr const char* manifest_name = "proctor-environments.json";

bool is_hexadecimal(std::string_view text) {
  return text.size() >= 32 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_plain_folder(const fs::path& path) { return is_folder(path) && real_path(path) == path; }

Result<> write_shipment(const Machine& machine, const Shipment& shipment, const fs::path& file) {
  Variables digests;
  ArchiveWriter archive = TRY(ArchiveWriter::create(file, Compression::zstd));
  for (const std::string& entry : shipment.entries) {
    if (machine.cancellation().cancelled()) return interrupted();
    machine.tell("packing " + entry);
    digests[entry] = TRY(digest_folder(machine.cache().root() / entry));
    TRY(archive.add_folder(machine.cache().root() / entry, entry));
  }
  const Json manifest{
      {"format", shipment_format}, {"recipes", shipment.recipes}, {"entries", digests}};
  TRY(archive.add_text(manifest_name, json_document(manifest)));
  return archive.finish();
}

// Says what is wrong with an unpacked entry, if anything is.
Result<std::optional<std::string>> fault_in(const fs::path& top, const std::string& entry,
                                            const std::string& digest) {
  const auto parts = split(entry, '/');
  const bool is_known = parts[0] == "systems" || parts[0] == "workspaces" || parts[0] == "clients";
  const fs::path folder = top / entry;
  if (!is_known || parts.size() != 2 || !is_hexadecimal(parts[1]) || !is_plain_folder(folder)) {
    return "is not an environment";
  }
  // These are mounted, and a link would lead into the host.
  for (const char* mounted : {"root", "tree", "tree/.git", "deps", "client"}) {
    if (read_link(folder / mounted)) return "holds a link for a folder";
  }
  if (TRY(digest_folder(folder)) != digest)
    return "does not have the digest that it was packed with";
  if (parts[0] != "systems") return std::nullopt;
  const Result<System> system = System::read(folder);
  if (system && system->digest.starts_with(parts[1]) && TRY(system->measure()) == system->digest) {
    return std::nullopt;
  }
  return "is not the system that its digest names";
}

Result<> take_in(const Machine& machine, const fs::path& top, const std::string& entry) {
  const fs::path folder = top / entry;
  const std::string kind = fs::path(entry).parent_path();
  if (kind != "systems") TRY(machine.sandbox().adopt(folder));
  // A set-up need not give the same files twice, and it is the export's that are wanted.
  const std::optional<fs::path> held = machine.cache().find(kind, folder.filename());
  if (held &&
      (kind == "systems" || digest_folder(*held).value_or("") == TRY(digest_folder(folder)))) {
    return {};
  }
  if (held) {
    const UniqueFd alone = TRY(machine.cache().scratch().keep_others_out());
    if (!alone) {
      return failure("another proctor may be using the " + entry + " that this would replace",
                     "import it when that one has ended");
    }
    TRY(machine.cache().discard(*held));
  }
  TempFolder draft = TRY(machine.temp_folder());
  if (rename(folder.c_str(), draft.path().c_str()) != 0) return errno_failure("move", folder);
  TRY(machine.cache().keep(kind, folder.filename(), draft));
  return {};
}

}  // namespace

Result<> export_environments(const Machine& machine, const Shipment& shipment,
                             const fs::path& file) {
  const TempFolder beside = TRY(TempFolder::create(real_path(file).parent_path()));
  const fs::path draft = beside.path() / "draft";
  TRY(write_shipment(machine, shipment, draft));
  if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, file.c_str(), RENAME_NOREPLACE) == 0) return {};
  // Some file systems lack that flag.
  if (errno == EINVAL && link(draft.c_str(), file.c_str()) == 0) return {};
  return errno_failure("write", file);
}

Result<Shipment> import_environments(const Machine& machine, const fs::path& file) {
  const auto refuse = [&file](std::string cause) {
    return bad_input(
        {.file = file}, std::move(cause),
        "give a file that `proctor env export` wrote; copy it again if it was damaged");
  };
  if (!is_file(file)) return refuse("there is no such file");
  const Result<UniqueFd> stream = open_file(file, O_RDONLY);
  if (!stream) return refuse(stream.error().cause);
  const TempFolder top = TRY(machine.temp_folder());
  machine.tell("unpacking " + file.filename().string());
  if (const auto unpacked = extract_archive(stream->get(), top.path(), machine.cancellation());
      !unpacked) {
    return unpacked.error().kind == Error::Kind::input ? refuse(unpacked.error().cause)
                                                       : Failure(unpacked.error());
  }

  const Json manifest =
      parse_json(read_untrusted_file(top.path() / manifest_name, 16 * mebibyte).value_or(""))
          .value_or(Json());
  if (integer_member(manifest, "format") > shipment_format) {
    return bad_input({.file = file}, "a later proctor wrote this file", "upgrade proctor");
  }
  const auto digests = from_stored_json<Variables>(member(manifest, "entries"), file);
  const auto recipes = from_stored_json<Variables>(member(manifest, "recipes"), file);
  if (!digests || !recipes) return refuse("this archive has no list of environments");

  Shipment shipment{.recipes = *recipes};
  for (const auto& [entry, digest] : *digests) {
    machine.tell("checking " + entry);
    if (const auto fault = TRY(fault_in(top.path(), entry, digest))) {
      return refuse(fmt::format("{} {}", entry, *fault));
    }
    shipment.entries.insert(entry);
  }
  for (const std::string& entry : shipment.entries) TRY(take_in(machine, top.path(), entry));
  for (const auto& [key, digest] : shipment.recipes) {
    if (is_hexadecimal(key)) TRY(refile_recipe(machine.cache(), key, digest));
  }
  return shipment;
}

}  // namespace proctor
