#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "base/cancellation.hpp"
#include "run/observer.hpp"

namespace proctor::cli {

// Shows a run on stderr: a line for each thing that has ended and, on a terminal, a live view of
// what is under way beneath those.
class Progress final : public Observer {
 public:
  Progress();
  ~Progress() override;

  void trials_planned(std::size_t count) override;
  void activity_began(const std::string& name, std::string_view phase) override;
  void activity_ended(const std::string& name) override;
  void attempt_ended(const std::string& name, const Trial& trial, bool is_final) override;
  void warn(const std::string& message) override;
  void status_changed(const std::string& line) override;

  void note(const std::string& line);
  // Goes through the display that is up, if one is, so as not to garble it.
  static void note_on_any(const std::string& line);

 private:
  struct Underway {
    std::string phase;
    Clock::time_point since;
  };

  // Requires: the mutex is held.
  void show(const std::string& new_lines);
  [[nodiscard]] Strings live_lines(std::size_t most) const;

  bool live_;
  std::mutex mutex_;
  std::map<std::string, Underway> underway_;
  std::string status_;
  std::size_t planned_ = 0;
  std::size_t ended_ = 0;
  std::size_t lines_on_screen_ = 0;
  Cancellation closing_;
  std::jthread ticker_;
};

}  // namespace proctor::cli
