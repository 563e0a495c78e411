#include "record/reviews.hpp"

#include <algorithm>

namespace proctor {

PROCTOR_JSON_FIELDS(Review, reviewer, defects, scores)

namespace {

constexpr const char* review_kind = "review";

}  // namespace

Result<Json> append_review(const RunDirectory& run, const TrialSlot& slot, const Review& review) {
  const std::vector<Trial> attempts = TRY(run.attempts(slot));
  if (attempts.empty() || !attempts.back().counts()) {
    return bad_input({.file = run.path()},
                     trial_name(run.plan(), slot) + " has no counted outcome to review",
                     "finish it with `proctor resume`");
  }
  Json details = details_about(attempts.back(), review);
  TRY(append_amendment(run, review_kind, details));
  return details;
}

std::vector<Review> reviews_in(const std::vector<Amendment>& amendments) {
  std::vector<Review> reviews;
  for (const Amendment& amendment : amendments) {
    if (amendment.kind != review_kind) continue;
    Result<Review> review = from_stored_json<Review>(amendment.details, {});
    if (!review) continue;
    for (auto& [name, score] : review->scores) score = std::clamp(score, 0.0, 1.0);
    reviews.push_back(std::move(*review));
  }
  return reviews;
}

}  // namespace proctor
