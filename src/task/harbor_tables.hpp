#pragma once

#include "task/harbor_config.hpp"

namespace proctor {

// Reads the tables that recur in a Harbor task.toml. Mistakes are noted in the settings; what is
// unsupported or unknown, in the configuration.
class HarborTables {
 public:
  explicit HarborTables(HarborConfig& config) : config_(&config) {}

  // Harbor ignores any other key. `label` names the table.
  void know(const Settings& table, const std::string& label, const Strings& keys) const;
  void cannot_honour(const std::string& feature) const;

  // `context` is the folder that may hold its Dockerfile. What the table leaves out stays as it is.
  void read_environment(const Settings& table, const fs::path& context,
                        HarborEnvironment& environment) const;
  static void read_phase(const Settings& table, HarborPhase& phase);
  [[nodiscard]] std::optional<HealthCheck> read_health(const Settings& owner) const;
  [[nodiscard]] std::vector<HarborArtifact> read_artifacts(const Settings& owner) const;
  [[nodiscard]] std::vector<HarborCollector> read_collectors(const Settings& verifier) const;

 private:
  void read_recipe(const Settings& table, const fs::path& context, SystemRecipe& recipe) const;
  void note_features(const Settings& table) const;
  void expect_main_service(const Settings& table) const;

  HarborConfig* config_;
};

}  // namespace proctor
