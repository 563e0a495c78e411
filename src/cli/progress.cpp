#include "cli/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>

#include <fmt/format.h>

#include "base/process.hpp"
#include "base/unicode.hpp"
#include "cli/output.hpp"
#include "report/verdict_text.hpp"

namespace proctor::cli {
namespace {

std::atomic<Progress*> display_that_is_up = nullptr;

}  // namespace

Progress::Progress() : live_(isatty(STDERR_FILENO) == 1 && host_variable("TERM") != "dumb") {
  display_that_is_up = this;
  if (!live_) return;
  ticker_ = std::jthread([this] {
    while (!closing_.wait_for(Duration(200))) {
      const std::scoped_lock lock(mutex_);
      show("");
    }
  });
}

Progress::~Progress() {
  display_that_is_up = nullptr;
  closing_.cancel();
  const std::scoped_lock lock(mutex_);
  underway_.clear();
  status_.clear();
  planned_ = 0;
  show("");
}

void Progress::trials_planned(std::size_t count) {
  const std::scoped_lock lock(mutex_);
  planned_ = count;
  ended_ = 0;
}

void Progress::activity_began(const std::string& name, std::string_view phase) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = underway_.try_emplace(name, Underway{.since = Clock::now()});
  entry->second.phase = phase;
  show(is_new && !live_ ? fmt::format("{}: {}\n", name, phase) : "");
}

void Progress::activity_ended(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  underway_.erase(name);
}

void Progress::attempt_ended(const std::string& name, const Trial& trial, bool is_final) {
  const std::scoped_lock lock(mutex_);
  if (is_final) ++ended_;
  const std::string_view cause = split(trial.detail, '\n').front();
  show(fmt::format("[{}/{}] {}: {}{}{}{}\n", ended_, planned_, name, outcome_text(trial),
                   cause.empty() ? "" : ", ", abridge(cause, 200),
                   is_final ? "" : "; trying again"));
}

void Progress::warn(const std::string& message) { note("warning: " + message); }

void Progress::status_changed(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(status_, line) != line) show(live_ ? "" : line + "\n");
}

void Progress::note(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  show(line + "\n");
}

void Progress::note_on_any(const std::string& line) {
  if (Progress* display = display_that_is_up) {
    display->note(line);
  } else {
    say(printable(line) + "\n");
  }
}

Strings Progress::live_lines(std::size_t most) const {
  Strings lines;
  for (const auto& [name, activity] : underway_) {
    if (lines.size() == most) break;
    lines.push_back(fmt::format("  {:>7}  {}: {}", describe_seconds(seconds_since(activity.since)),
                                name, activity.phase));
  }
  if (!status_.empty()) lines.push_back("  " + status_);
  if (planned_ > 0) {
    constexpr std::size_t bar_width = 24;
    lines.push_back(fmt::format("  [{:<{}}] {} of {} ended, {} under way",
                                std::string(bar_width * ended_ / planned_, '#'), bar_width, ended_,
                                planned_, underway_.size()));
  }
  return lines;
}

void Progress::show(const std::string& new_lines) {
  if (!live_) {
    say(printable(new_lines));
    return;
  }
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  const Strings lines = live_lines(size.ws_row > 0 ? size.ws_row / 2U : 10U);
  std::string text = lines_on_screen_ > 0 ? fmt::format("\r\x1b[{}A\x1b[J", lines_on_screen_) : "";
  text += printable(new_lines);
  // With wrapping off each takes one row, so that they can be erased by their number.
  for (const std::string& line : lines)
    text += fmt::format("\x1b[?7l{}\x1b[?7h\n", printable(line));
  lines_on_screen_ = lines.size();
  say(text);
}

}  // namespace proctor::cli
