#pragma once

#include "environment/machine.hpp"
#include "task/environment_settings.hpp"

// The programs that make a root file system. Each may use the folder in which it writes.
namespace proctor {

Result<> bootstrap_debian(const Machine& machine, const SystemRecipe& recipe, const fs::path& tar);
// Takes out the mirror's address and the build's logs. Gives each package's version.
Result<Variables> tidy_debian(const fs::path& root);

bool can_unpack_debian();
// Makes `folder`, with the programs and libraries of the packages and of all that they need.
Result<> unpack_debian(const Machine& machine, const SystemRecipe& recipe, const fs::path& folder);

// Pulls or builds the image. Gives its configuration, as the engine prints it.
Result<Json> flatten_image(const Machine& machine, const SystemRecipe& recipe, const fs::path& tar);

}  // namespace proctor
