// Systems and clients' runtimes from Debian's packages, by mmdebstrap.
#include <unistd.h>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/lines.hpp"
#include "environment/package_settings.hpp"
#include "environment/system_builders.hpp"

namespace proctor {
namespace {

// Every workspace is a repository, and agents look for these.
constexpr const char* packages_for_any_agent = "ca-certificates,git,procps";
// With a fixed date, the same packages give the same files.
constexpr const char* build_date = "1700000000";

std::string ask_apt(const std::string& name, Strings arguments) {
  const std::optional<fs::path> program = find_program(name);
  if (!program) return {};
  const auto answer = run_program({.program = *program, .arguments = std::move(arguments)});
  return answer ? answer->output : "";
}

// As a sources.list. Empty leaves the choice to mmdebstrap.
std::string debian_sources(const std::string& suite) {
  if (const auto chosen = host_variable("PROCTOR_DEBIAN_MIRROR")) {
    return chosen->starts_with("deb ") ? *chosen + "\n"
                                       : fmt::format("deb {} {} main\n", *chosen, suite);
  }
  const std::string known = ask_apt("apt-get", {"indextargets", "--format", "$(LABEL) $(REPO_URI)",
                                                "Origin: Debian", "Identifier: Packages"});
  std::map<std::string_view, std::string_view> mirrors;
  for (const std::string_view line : split(known, '\n')) {
    const auto words = split(line, ' ');
    if (words.size() == 2 && words[1].starts_with("http")) mirrors.emplace(words[0], words[1]);
  }
  if (!mirrors.contains("Debian")) return {};
  std::string sources = fmt::format("deb {} {} main\n", mirrors["Debian"], suite);
  if (suite == "sid" || suite == "unstable") return sources;
  sources += fmt::format("deb {} {}-updates main\n", mirrors["Debian"], suite);
  if (!mirrors.contains("Debian-Security")) return sources;
  return sources + fmt::format("deb {} {}-security main\n", mirrors["Debian-Security"], suite);
}

// A proxy goes in by variable, since mmdebstrap would store an option in the result.
Variables bootstrap_variables() {
  Variables variables{{"SOURCE_DATE_EPOCH", build_date}, {"LC_ALL", "C.UTF-8"}};
  for (const auto& [name, value] : host_variables()) {
    const std::string lower = lower_case(name);
    if (lower.ends_with("_proxy")) variables[lower] = value;
    if (name == "PATH" || name == "TMPDIR") variables[name] = value;
  }
  variables["PATH"] += ":/usr/sbin:/usr/bin:/sbin:/bin";
  for (const std::string scheme : {"http", "https"}) {
    const std::string proxy(trim(ask_apt(
        "apt-config", {"dump", "--format", "%v%n", fmt::format("Acquire::{}::Proxy", scheme)})));
    if (proxy.starts_with("http")) variables[scheme + "_proxy"] = split(proxy, '\n').front();
  }
  return variables;
}

// apt takes a pinned version where the mirror has it, and else the mirror's own.
std::string pins_for(const Variables& versions) {
  std::string pins;
  for (const auto& [name, version] : versions) {
    pins += fmt::format("Package: {}\nPin: version {}\nPin-Priority: 1001\n\n", name, version);
  }
  return pins;
}

std::string remedy_for_bootstrap(std::string_view log) {
  if (log.contains("Unable to locate package") || log.contains("no installation candidate")) {
    return "mend `packages`; `apt-cache search WORD` finds a package's name";
  }
  if (log.contains("unmet dependencies")) {
    return "if the locked versions no longer fit together, run `proctor env build --update`";
  }
  if (log.contains("unable to pick chroot mode") || log.contains("subuid")) {
    return "with no root it needs the package uidmap, and a line for you in /etc/subuid and "
           "/etc/subgid; or use --env host";
  }
  return "check the suite's name, and that a Debian mirror can be reached (PROCTOR_DEBIAN_MIRROR "
         "names one); or use `proctor env import`, or --env host";
}

// `target` is the file or folder to make.
Result<> run_mmdebstrap(const Machine& machine, const SystemRecipe& recipe, Strings arguments,
                        const fs::path& target) {
  const std::optional<fs::path> program = find_program("mmdebstrap");
  if (!program) {
    return failure("mmdebstrap is not on PATH",
                   "install it: sudo apt-get install mmdebstrap uidmap; or use --env host");
  }
  for (const std::string& package : recipe.packages) arguments.push_back("--include=" + package);
  for (const char* unread : {"doc", "info", "locale", "man"}) {
    arguments.push_back(fmt::format("--dpkgopt=path-exclude=/usr/share/{}/*", unread));
  }
  // An export passes the packages on, and their licences must go with them.
  arguments.insert(arguments.end(), {"--dpkgopt=path-include=/usr/share/doc/*/copyright",
                                     recipe.suite, target.filename()});
  const std::string sources = debian_sources(recipe.suite);
  if (!sources.empty()) arguments.emplace_back("-");
  const UniqueFd input = TRY(memory_file(sources));

  LineSplitter steps(kibibyte, [&](std::string_view line) {
    if (line.starts_with("I: ") && line.ends_with("...")) {
      machine.tell(fmt::format("{}: {}", recipe.describe(), line.substr(3, line.size() - 6)));
    }
  });
  const Invocation invocation{.program = *program,
                              .arguments = std::move(arguments),
                              .environment = bootstrap_variables(),
                              .folder = target.parent_path()};
  const ProgramResult result =
      TRY(run_program(invocation, {.input = sources.empty() ? -1 : input.get(),
                                   .errors = [&](std::string_view bytes) { steps.feed(bytes); },
                                   .cancellation = &machine.cancellation()}));
  if (result.status == 0) return {};
  const std::string log = without_secrets(last_lines(result.errors, 12), secrets_in(sources));
  return failure("mmdebstrap failed. Its log ends:\n" + log, remedy_for_bootstrap(result.errors));
}

}  // namespace

Result<> bootstrap_debian(const Machine& machine, const SystemRecipe& recipe, const fs::path& tar) {
  TRY(write_file(tar.parent_path() / "pins", pins_for(recipe.versions)));
  // Root's own mode would leave mounts on the host if it were killed.
  return run_mmdebstrap(
      machine, recipe,
      {geteuid() == 0 ? "--mode=unshare" : "--mode=auto", "--variant=essential", "--format=tar",
       fmt::format("--include={}", packages_for_any_agent), "--dpkgopt=force-unsafe-io",
       "--setup-hook=upload pins /etc/apt/preferences.d/locked"},
      tar);
}

bool can_unpack_debian() { return find_program("mmdebstrap").has_value(); }

Result<> unpack_debian(const Machine& machine, const SystemRecipe& recipe, const fs::path& folder) {
  // No package's script runs, so this needs no chroot, and is safe as root.
  TRY(run_mmdebstrap(
      machine, recipe,
      {"--mode=chrootless", "--skip=check/chrootless", "--variant=extract", "--format=directory"},
      folder));
  for (const char* path : {"dev", "etc", "tmp", "var"}) TRY(remove_path(folder / path));
  return {};
}

Result<Variables> tidy_debian(const fs::path& root) {
  for (const char* path : {"etc/apt/sources.list", "etc/apt/sources.list.d", "etc/machine-id",
                           "etc/apt/preferences.d/locked", "var/cache/ldconfig", "var/lib/apt"}) {
    TRY(remove_path(root / path));
  }
  Variables versions;
  const std::string status = TRY(read_file(root / "var/lib/dpkg/status"));
  std::string package;
  for (const std::string_view line : split(status, '\n')) {
    if (line.starts_with("Package: ")) package = line.substr(9);
    if (line.starts_with("Version: ")) versions[package] = line.substr(9);
  }
  return versions;
}

}  // namespace proctor
