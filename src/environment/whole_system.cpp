#include "environment/whole_system.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "environment/root_files.hpp"

namespace proctor {
namespace {

// Within the system, so that its digest covers it.
constexpr const char* image_file = "proctor/image.json";

// The fields of the line in a passwd or group file that has this name or id. None if none has.
Strings entry_in(const fs::path& file, std::string_view wanted) {
  const std::string text = read_untrusted_file(file, mebibyte).value_or("");
  for (const std::string_view line : split(text, '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() > 2 && (fields[0] == wanted || fields[2] == wanted)) {
      return {fields.begin(), fields.end()};
    }
  }
  return {};
}

// An overlay can change only what is its user's own.
Result<> adopt_once(const Machine& machine, const fs::path& root) {
  const std::optional<uid_t> user = machine.sandbox().separate_user();
  const fs::path mark = root.parent_path() / "owner";
  if (!user || read_file(mark).value_or("") == std::to_string(*user)) return {};
  TRY(machine.sandbox().adopt(root));
  return write_file_atomically(mark, std::to_string(*user));
}

}  // namespace

Result<> keep_whole(const fs::path& root, const Json& config) {
  for (const char* supplied : {".dockerenv", "dev", "proc", "proctor", "sys"})
    TRY(remove_path(root / supplied));
  for (const char* folder : {"etc", "proctor", "root", "tmp"})
    TRY(ensure_real_folder(root / folder));
  for (const auto& [name, text] : stand_in_host_files()) {
    TRY(replace_with_file(root / "etc" / name, text));
  }
  // apt would notice that its change of user was only pretended.
  if (const fs::path apt = real_path(root) / "etc/apt/apt.conf.d";
      is_folder(apt) && real_path(apt) == apt) {
    TRY(replace_with_file(apt / "99proctor", "APT::Sandbox::User \"root\";\n"));
  }
  Json kept = Json::object();
  for (const char* key : {"WorkingDir", "User", "Entrypoint"}) kept[key] = member(config, key);
  return replace_with_file(root / image_file, json_document(kept));
}

Result<WholeSystem> open_whole(const Machine& machine, const System& system) {
  TRY(adopt_once(machine, system.root));
  const Json config = TRY(read_json_file(system.root / image_file));
  WholeSystem whole{
      .environment = {.spec = {.system = system.root},
                      .variables = system.variables,
                      .identity = system.digest,
                      .root = system.root},
      .working_folder =
          fs::path("/" + text_member(config, "WorkingDir") + "/").lexically_normal().parent_path(),
      .user = text_member(config, "User")};
  // Some clients refuse to work unattended as root, unless they are told where they are.
  whole.environment.variables.insert(
      {{"PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"},
       {"HOME", "/root"},
       {"USER", "root"},
       {"IS_SANDBOX", "1"}});
  for (const Json& word : member(config, "Entrypoint")) {
    if (word.is_string()) whole.entrypoint.push_back(word);
  }
  return whole;
}

Result<Account> WholeSystem::account_of(const std::string& wanted) const {
  const std::string& named = wanted.empty() ? user : wanted;
  const auto parts = split(named, ':');
  if (parts[0].empty() || parts[0] == "root" || parts[0] == "0") return Account();
  Strings entry = entry_in(environment.root / "etc/passwd", parts[0]);
  if (entry.size() < 6) entry = {std::string(parts[0]), "", std::string(parts[0]), "0", "", "/"};
  if (parts.size() > 1) {
    const Strings group = entry_in(environment.root / "etc/group", parts[1]);
    entry[3] = group.empty() ? parts[1] : group[2];
  }
  const std::optional<std::int64_t> user_id = parse_integer(entry[2]);
  const std::optional<std::int64_t> group_id = parse_integer(entry[3]);
  if (!user_id || !group_id) {
    return failure(fmt::format("the image has no user \"{}\"", named),
                   "add it in the Dockerfile, or name another in task.toml");
  }
  return Account{
      .persona = {.user = static_cast<uid_t>(*user_id), .group = static_cast<gid_t>(*group_id)},
      .variables = {{"USER", entry[0]}, {"HOME", entry[5]}}};
}

}  // namespace proctor
