#include "slurm/courier.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/process.hpp"
#include "slurm/sealing.hpp"
#include "slurm/submission.hpp"

namespace proctor::slurm {
namespace {

constexpr const char* request_file = "public-key";
constexpr const char* answer_file = "sealed-variables";

// Others may be able to write in a run's folder, but not under this user's name.
Result<std::string> read_own_file(const fs::path& path) {
  const UniqueFd file = TRY(open_file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK));
  struct stat status{};
  if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    return failure(path.string() + " is not this user's own file",
                   "keep the run where files belong to the user who writes them");
  }
  std::string bytes;
  TRY(read_to_end(file.get(), [&](std::string_view piece) { bytes += piece; }, path));
  return bytes;
}

}  // namespace

Result<bool> receive_variables(const fs::path& folder, Duration patience,
                               const Cancellation& cancellation) {
  const KeyPair pair = TRY(KeyPair::generate());
  TRY(write_file_atomically(folder / request_file, pair.public_key()));
  for (const Deadline deadline = Clock::now() + patience;
       !names_in(folder).contains(answer_file);) {
    if (Clock::now() > deadline) return false;
    if (cancellation.wait_for(Duration(100))) return interrupted();
  }
  const std::string variables = TRY(pair.unseal(TRY(read_own_file(folder / answer_file))));
  TRY(remove_path(folder / request_file));
  TRY(remove_path(folder / answer_file));
  for (const std::string_view variable : split(variables, '\0')) {
    const std::size_t equals = variable.find('=');
    if (equals == std::string_view::npos) continue;
    setenv(std::string(variable.substr(0, equals)).c_str(),
           std::string(variable.substr(equals + 1)).c_str(), 0);
  }
  return true;
}

Result<bool> send_variables(const fs::path& folder) {
  const std::set<std::string> names = names_in(folder);
  if (!names.contains(request_file) || names.contains(answer_file)) return false;
  std::string variables;
  for (const auto& [name, value] : host_variables()) {
    // The supervisor may be in a job itself.
    if (!name.starts_with("SLURM")) variables += fmt::format("{}={}{}", name, value, '\0');
  }
  const std::string public_key = TRY(read_own_file(folder / request_file));
  TRY(write_file_atomically(folder / answer_file, TRY(KeyPair::seal_for(public_key, variables))));
  return true;
}

}  // namespace proctor::slurm
