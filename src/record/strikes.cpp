#include "record/strikes.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace proctor {

Result<Trial> strike_trial(const RunDirectory& run, const TrialSlot& slot,
                           const std::string& reason, const std::string& operator_name) {
  if (trim(reason).empty()) {
    return bad_input({}, "a strike needs a reason", "say why the trial should not count");
  }
  std::vector<Trial> attempts = TRY(run.attempts(slot));
  if (attempts.empty() || !attempts.back().counts()) {
    return bad_input({.file = run.path()},
                     fmt::format("{} {}", trial_name(run.plan(), slot),
                                 attempts.empty() ? "has not ended" : "is void already"),
                     "only a trial that counts can be struck");
  }
  Trial trial = std::move(attempts.back());
  TRY(append_amendment(
      run, strike_kind,
      details_about(trial, {{"reason", trim(reason)}, {"operator", operator_name}})));
  return trial;
}

const Amendment* strike_on(const Trial& trial, const std::vector<Amendment>& amendments) {
  const auto found = std::ranges::find_if(amendments, [&](const Amendment& amendment) {
    return amendment.kind == strike_kind && is_about(amendment, trial);
  });
  return found == amendments.end() ? nullptr : &*found;
}

}  // namespace proctor
