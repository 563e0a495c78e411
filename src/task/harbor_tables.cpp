#include "task/harbor_tables.hpp"

#include <arpa/inet.h>

#include <cmath>

#include <fmt/format.h>

#include "base/files.hpp"

namespace proctor {
namespace {

Duration seconds_at(const Settings& table, const std::string& key, Duration fallback) {
  constexpr double a_year = 3.2e7;
  const double seconds = table.number(key, to_seconds(fallback));
  return Duration(static_cast<Duration::rep>(std::min(seconds, a_year) * 1000));
}

std::optional<HostRule> harbor_host(const std::string& entry) {
  const std::string text = lower_case(trim(entry));
  const auto parts = split(text, '/');
  const std::string address(parts[0]);
  in6_addr parsed{};
  const bool is_v6 = inet_pton(AF_INET6, address.c_str(), &parsed) == 1;
  if (parts.size() == 1) {
    if (is_v6) return HostRule::parse(fmt::format("[{}]", text));
    return text.contains(':') ? std::nullopt : HostRule::parse(text);
  }
  const std::int64_t bits = parse_integer(parts[1]).value_or(-1);
  const bool is_range = parts.size() == 2 && bits >= 0 && bits <= (is_v6 ? 128 : 32) &&
                        (is_v6 || inet_pton(AF_INET, address.c_str(), &parsed) == 1);
  return is_range ? std::optional(HostRule{.host = text}) : std::nullopt;
}

void read_harbor_network(const Settings& table, NetworkPolicy& policy) {
  const Strings hosts = table.texts("allowed_hosts");
  if (!table.has("network_mode") && hosts.empty()) {
    if (table.has("allow_internet")) policy = {.open = table.flag("allow_internet", true)};
    return;
  }
  const std::string mode = table.choice("network_mode", {"public", "no-network", "allowlist"}, "");
  if (mode != "allowlist" && !hosts.empty()) {
    table.reject("allowed_hosts", "`allowed_hosts` needs an allowlist",
                 "add network_mode = \"allowlist\" to this table");
  }
  policy = {.open = mode == "public"};
  for (const std::string& host : hosts) {
    if (const std::optional<HostRule> rule = harbor_host(host)) {
      policy.hosts.push_back(*rule);
    } else {
      table.reject("allowed_hosts", fmt::format("\"{}\" is not a host", host),
                   R"(write it like "example.com", "*.example.com" or "10.0.0.0/8", with no port)");
    }
  }
}

// From `NAME_mb`, or from the older `NAME` with its unit.
void read_mebibytes(const Settings& table, const std::string& name,
                    std::optional<std::int64_t>& bytes) {
  std::optional<std::int64_t> amount = table.integer(name + "_mb", 1, 1'000'000'000);
  if (table.has(name)) {
    const std::string text = lower_case(trim(table.text(name)));
    const std::map<std::string, double> units{{"g", 1024}, {"m", 1}, {"k", 1.0 / 1024}};
    char* rest = nullptr;
    const double number = std::strtod(text.c_str(), &rest);
    const double older = units.contains(rest) ? number * units.at(rest) : 0;
    if (std::isnan(older) || older < 1 || older > 1e9) {
      table.reject(name, fmt::format("\"{}\" is not a size", text), R"(write it like "2G")");
      return;
    }
    if (amount && *amount != static_cast<std::int64_t>(older)) {
      table.reject(name, fmt::format("`{0}` and `{0}_mb` disagree", name), "keep one of them");
    }
    amount = static_cast<std::int64_t>(older);
  }
  if (amount) bytes = *amount * static_cast<std::int64_t>(mebibyte);
}

void add_variables(const Settings& table, Variables& variables) {
  for (const auto& [name, value] : table.variables("env")) variables[name] = value;
}

HarborArtifact read_artifact(const Settings& owner, const Json& entry) {
  HarborArtifact artifact{
      .source = entry.is_string() ? entry.get<std::string>() : text_member(entry, "source"),
      .destination = text_member(entry, "destination")};
  while (artifact.source.ends_with('/')) artifact.source.pop_back();
  const std::string within = fs::path(artifact.source).relative_path();
  if (artifact.destination.empty()) artifact.destination = within;
  if (artifact.destination.ends_with('/')) artifact.destination.pop_back();
  if (!is_plain_relative(within) || !is_plain_relative(artifact.destination)) {
    owner.reject("artifacts", abridge(json_line(entry), 100) + " is not an artifact",
                 R"(give a path such as "/app/out.txt", with no "..")");
  }
  for (const Json& pattern : member(entry, "exclude")) {
    if (pattern.is_string()) artifact.exclude.push_back(pattern);
  }
  return artifact;
}

}  // namespace

void HarborTables::know(const Settings& table, const std::string& label,
                        const Strings& keys) const {
  for (const auto& [key, value] : table.values().items()) {
    const std::string name = label.empty() ? key : fmt::format("{}.{}", label, key);
    if (std::ranges::count(keys, key) + std::ranges::count(config_->ignored, name) == 0) {
      config_->ignored.push_back(name);
    }
  }
}

void HarborTables::cannot_honour(const std::string& feature) const {
  if (std::ranges::count(config_->unsupported, feature) == 0)
    config_->unsupported.push_back(feature);
}

void HarborTables::read_recipe(const Settings& table, const fs::path& context,
                               SystemRecipe& recipe) const {
  for (const char* name :
       {"docker-compose.yaml", "docker-compose.yml", "compose.yaml", "compose.yml"}) {
    if (!is_file(context / name)) continue;
    cannot_honour(fmt::format("a compose file ({})",
                              (context / name).lexically_relative(config_->folder).string()));
  }
  const std::string image = table.text("docker_image");
  if (image.starts_with('-')) {
    table.reject("docker_image", fmt::format("\"{}\" is not an image's name", image),
                 R"(write it like "python:3.12")");
  }
  if (!image.empty()) {
    recipe = {.kind = "image", .place = table.place("docker_image"), .image = image};
  } else if (is_file(context / "Dockerfile")) {
    recipe = {.kind = "dockerfile",
              .place = {.file = context / "Dockerfile"},
              .dockerfile = context / "Dockerfile",
              .has_context = true};
  }
  recipe.is_whole = true;
}

void HarborTables::note_features(const Settings& table) const {
  if (lower_case(table.text("os", "linux")) != "linux") {
    cannot_honour(lower_case(table.text("os")) == "windows" ? "Windows"
                                                            : "the system " + table.text("os"));
  }
  if (table.number("gpus", 0) > 0) cannot_honour("GPUs");
  if (table.has("tpu")) cannot_honour("a TPU");
  for (const Settings& server : table.tables("mcp_servers")) {
    cannot_honour(fmt::format("an MCP server ({})", server.text("name")));
  }
}

void HarborTables::read_environment(const Settings& table, const fs::path& context,
                                    HarborEnvironment& environment) const {
  know(table, "environment",
       {"build_timeout_sec", "docker_image", "os", "cpus", "memory_mb", "storage_mb", "memory",
        "storage", "gpus", "gpu_types", "tpu", "network_mode", "allowed_hosts", "allow_internet",
        "env", "workdir", "skills_dir", "mcp_servers", "healthcheck"});
  read_recipe(table, context, environment.recipe);
  note_features(table);
  if (const double cpus = table.number("cpus", 0); cpus > 0) environment.limits.cpus = cpus;
  read_mebibytes(table, "memory", environment.limits.memory);
  read_mebibytes(table, "storage", environment.limits.disk);
  read_harbor_network(table, environment.network);
  add_variables(table, environment.variables);
  environment.folder = table.text("workdir", environment.folder);
  environment.health = read_health(table);
}

void HarborTables::read_phase(const Settings& table, HarborPhase& phase) {
  phase.timeout = seconds_at(table, "timeout_sec", phase.timeout);
  const Json& user = member(table.values(), "user");
  phase.user = user.is_number_integer() ? user.dump() : table.text("user", phase.user);
  read_harbor_network(table, phase.network);
  add_variables(table, phase.variables);
}

std::optional<HealthCheck> HarborTables::read_health(const Settings& owner) const {
  if (!owner.has("healthcheck")) return std::nullopt;
  const Settings table = owner.table("healthcheck");
  know(table, "healthcheck",
       {"command", "interval_sec", "timeout_sec", "start_period_sec", "start_interval_sec",
        "retries"});
  using std::chrono::seconds;
  return HealthCheck{.command = table.required_text("command"),
                     .interval = seconds_at(table, "interval_sec", seconds(5)),
                     .timeout = seconds_at(table, "timeout_sec", seconds(30)),
                     .start_period = seconds_at(table, "start_period_sec", seconds(0)),
                     .start_interval = seconds_at(table, "start_interval_sec", seconds(5)),
                     .retries = table.integer("retries", 0, 1'000'000).value_or(3)};
}

void HarborTables::expect_main_service(const Settings& table) const {
  const std::string service = table.text("service", "main");
  if (service != "main") cannot_honour(fmt::format("a compose service ({})", service));
}

std::vector<HarborArtifact> HarborTables::read_artifacts(const Settings& owner) const {
  const Json& entries = member(owner.values(), "artifacts");
  if (!entries.is_null() && !entries.is_array()) {
    owner.reject("artifacts", "`artifacts` must be a list", R"(write it like ["/app/out.txt"])");
    return {};
  }
  std::vector<HarborArtifact> artifacts;
  for (const Json& entry : entries) {
    if (entry.is_object()) expect_main_service(Settings({.values = entry}));
    artifacts.push_back(read_artifact(owner, entry));
  }
  return artifacts;
}

std::vector<HarborCollector> HarborTables::read_collectors(const Settings& verifier) const {
  std::vector<HarborCollector> collectors;
  for (const Settings& table : verifier.tables("collect")) {
    know(table, "verifier.collect", {"command", "service", "timeout_sec", "user"});
    expect_main_service(table);
    HarborCollector collector{.command = table.required_text("command"),
                              .phase = {.timeout = std::chrono::minutes(1)}};
    read_phase(table, collector.phase);
    collectors.push_back(std::move(collector));
  }
  return collectors;
}

}  // namespace proctor
