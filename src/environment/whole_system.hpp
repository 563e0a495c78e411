#pragma once

#include "environment/system.hpp"

// Images that are used as machines: commands run as the image's users, and may write anywhere.
namespace proctor {

struct Account {
  Persona persona;
  Variables variables;  // its name and its home
};

struct WholeSystem {
  Environment environment;  // as root finds it
  std::string working_folder;
  std::string user;
  Strings entrypoint;

  // For "name", "uid" or "user:group". With no text, the image's own user.
  [[nodiscard]] Result<Account> account_of(const std::string& wanted) const;
};

// Readies an unpacked image. `config` is what the engine says of it.
Result<> keep_whole(const fs::path& root, const Json& config);

// Requires: the system was kept whole.
Result<WholeSystem> open_whole(const Machine& machine, const System& system);

}  // namespace proctor
