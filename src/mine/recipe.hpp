#pragma once

#include "mine/fix.hpp"
#include "mine/overrides.hpp"
#include "task/environment_settings.hpp"

namespace proctor {

// One way to set a project up and run its tests, in the words of task.toml.
struct TestRecipe {
  std::string language;
  std::string folder;
  Strings tools;
  std::vector<InstallStep> install;
  std::string setup;
  Variables variables;
  std::optional<std::string> build;
  std::string runner;
  Strings args;
  std::string run;
  std::string report;
  std::string public_test;  // in `folder`
};

using TestRecipes = std::vector<TestRecipe>;

// What a guess is made from.
struct Project {
  const History& history;
  const Fix& fix;
  const FileRoles& roles;
  const Overrides& overrides;
  bool whole_suite = false;  // and not only the tests near the change
};

// In the order in which to try them: the cheapest first.
OrDropped<TestRecipes> recipes_for(const Project& project);

}  // namespace proctor
