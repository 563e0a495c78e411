#pragma once

#include "environment/course.hpp"
#include "environment/whole_system.hpp"
#include "task/task.hpp"

namespace proctor {

// Where a sandbox has what only some of its commands may see.
constexpr const char* harbor_private_folder = "/proctor/private";
// Where one command is shown a part of that, to copy files in or out.
constexpr const char* harbor_handover_folder = "/proctor/handover";

// Copies a folder of scripts, and makes the one called `entry` runnable however it was saved.
Result<> stage_scripts(const fs::path& from, const fs::path& to, const std::string& entry);

// The container of a Harbor task's agent, or of its separate verifier: how to start it, and how to
// run commands in it as Harbor would.
class HarborBox {
 public:
  struct Job {
    std::string script;  // for bash, where the image has it
    Strings arguments;
    HarborPhase phase{.timeout = std::chrono::minutes(10), .user = "root"};
    // Folders beneath the private one, and where this command is to see them.
    std::vector<std::pair<std::string, std::string>> views;
    Sink output;
  };

  // `task` and `settings` must outlive it.
  static Result<HarborBox> of(const Machine& machine, const Task& task,
                              const HarborEnvironment& settings, const SystemRecipe& recipe);

  [[nodiscard]] const WholeSystem& system() const { return system_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }

  // Starts the image's entry point, and waits for its health. `private_files` must be adopted.
  [[nodiscard]] Result<std::unique_ptr<LiveSandbox>> start(Environment environment,
                                                           const fs::path& private_files,
                                                           Conditions conditions) const;
  // The terms of a phase, without its prompt.
  [[nodiscard]] Result<Stage> stage_for(LiveSandbox& sandbox, const HarborPhase& phase) const;
  // What it starts goes on running.
  Result<Ending> run(LiveSandbox& sandbox, const Job& job) const;
  // Any status but 0 is an error, which says what could not be done.
  Result<> insist(LiveSandbox& sandbox, Job job, std::string_view purpose) const;
  Result<> await_health(LiveSandbox& sandbox, const HealthCheck& health) const;

 private:
  HarborBox(const Machine& machine, const Task& task, const HarborEnvironment& settings,
            WholeSystem system);
  [[nodiscard]] Result<Stage> terms_of(const HarborPhase& phase) const;
  Result<Ending> run_on(LiveSandbox& sandbox, const Job& job, const Stage& stage) const;

  const Machine* machine_;
  const Task* task_;
  const HarborEnvironment* settings_;
  WholeSystem system_;
  std::string folder_;
};

}  // namespace proctor
