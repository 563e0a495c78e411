#include "environment/environment.hpp"

#include <sys/stat.h>

#include <fmt/format.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "environment/root_files.hpp"

namespace proctor {
namespace {

// The lines of a passwd or group file, but for any that has the agent's name or id.
std::string other_accounts(const fs::path& file, uid_t user, std::string_view fallback) {
  const std::optional<std::string> text =
      file.is_absolute() ? read_untrusted_file(file, mebibyte) : std::nullopt;
  std::string kept;
  for (const std::string_view line : split(text ? *text : fallback, '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() < 3 || fields[0] == "agent" || fields[2] == std::to_string(user)) continue;
    kept += fmt::format("{}\n", line);
  }
  return kept;
}

}  // namespace

Result<Environment> bare_environment(const Machine& machine, const fs::path& root) {
  const uid_t user = machine.sandbox().inner_user();
  std::map<std::string, std::string> files{
      {"passwd", fmt::format("agent:x:{0}:{0}::{1}:/bin/bash\n", user, sandbox_home) +
                     other_accounts(root / "etc/passwd", user,
                                    "nobody:x:65534:65534::/nonexistent:/usr/sbin/nologin")},
      {"group", fmt::format("agent:x:{}:\n", user) +
                    other_accounts(root / "etc/group", user, "nogroup:x:65534:")}};
  files.insert(stand_in_host_files().begin(), stand_in_host_files().end());
  // Each mount slows a sandbox's start, so a pinned system's own /etc is joined with these.
  const auto write = [&](const fs::path& folder) -> Result<> {
    if (!root.empty()) TRY(copy_folder(root / "etc", folder, FileTimes::keep));
    for (const auto& [name, text] : files) {
      TRY(write_file(folder / name, text));
      chmod((folder / name).c_str(), 0644);
    }
    return machine.sandbox().adopt(folder);
  };
  const std::string key =
      sha256(json_line({files, root.string(), machine.sandbox().separate_user()}));
  const fs::path folder =
      TRY(machine.cache().obtain("accounts", key, machine.cancellation(), write));

  Environment environment{
      .variables = {{"PATH", "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"},
                    {"HOME", sandbox_home},
                    {"USER", "agent"},
                    {"SHELL", "/bin/bash"},
                    {"LANG", "C.UTF-8"},
                    {"TZ", "UTC"}},
      .root = root};
  if (!root.empty()) {
    environment.spec.mounts.push_back({.source = folder, .target = "/etc"});
    return environment;
  }
  for (const auto& [name, text] : files) {
    environment.spec.mounts.push_back({.source = folder / name, .target = "/etc/" + name});
  }
  return environment;
}

const Strings& authority_variables() {
  static const Strings names{"SSL_CERT_FILE",  "CURL_CA_BUNDLE",      "REQUESTS_CA_BUNDLE",
                             "PIP_CERT",       "NODE_EXTRA_CA_CERTS", "NPM_CONFIG_CAFILE",
                             "GIT_SSL_CAINFO", "CARGO_HTTP_CAINFO"};
  return names;
}

std::optional<fs::path> host_authorities() {
  for (const char* file :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"}) {
    if (is_file(file)) return real_path(file);
  }
  return std::nullopt;
}

void trust_authorities(Environment& environment, const fs::path& bundle) {
  constexpr const char* target = "/proctor/certificates.pem";
  environment.spec.mounts.push_back({.source = bundle, .target = target});
  for (const std::string& name : authority_variables()) environment.variables.emplace(name, target);
}

void trust_as_the_host_does(Environment& environment) {
  if (const auto bundle = host_authorities()) trust_authorities(environment, *bundle);
}

void share_the_host_network(Environment& environment) {
  environment.spec.host_network = true;
  for (const char* file : {"/etc/resolv.conf", "/etc/hosts"}) {
    if (is_file(file))
      environment.spec.mounts.push_back({.source = real_path(file), .target = file});
  }
}

}  // namespace proctor
