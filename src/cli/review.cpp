#include <charconv>
#include <set>

#include <fmt/format.h>

#include "base/installation.hpp"
#include "base/unicode.hpp"
#include "cli/output.hpp"
#include "cli/release.hpp"
#include "record/reviews.hpp"
#include "run/planning.hpp"
#include "task/scorecard_reader.hpp"

namespace proctor::cli {
namespace {

Result<> read_score(const std::string& text, Review& review) {
  const std::size_t equals = std::min(text.find('='), text.size());
  const std::string name(trim(text.substr(0, equals)));
  const std::string number(trim(text.substr(std::min(equals + 1, text.size()))));
  double score = -1;
  const auto read = std::from_chars(number.data(), number.data() + number.size(), score);
  const bool is_share = read.ptr == number.data() + number.size() && score >= 0 && score <= 1;
  if (name.empty() || !is_share) {
    return bad_input({}, fmt::format("--score: cannot read \"{}\"", text),
                     "give a term and a number from 0 to 1, as in explanation=0.8");
  }
  if (review.scores.emplace(name, score).second) return {};
  return bad_input({}, fmt::format("--score: \"{}\" is scored twice", name), "give it once");
}

Result<Review> read_review(const ReviewOptions& options) {
  Review review{.reviewer = options.reviewer.empty() ? operator_name() : options.reviewer,
                .defects = options.defects};
  for (const std::string& text : options.scores) TRY(read_score(text, review));
  const bool has_blank =
      std::ranges::any_of(review.defects, [](const auto& text) { return trim(text).empty(); });
  if (!has_blank && !(review.defects.empty() && review.scores.empty())) return review;
  return bad_input({}, has_blank ? "--defect is empty" : "the review says nothing",
                   "give --defect with what is wrong, or --score TERM=VALUE");
}

// It is no error: a scorecard's file may be written later.
Result<> warn_of_unused_scores(const RunDirectory& run, const Review& review) {
  std::vector<Scorecard> cards = TRY(scorecards_of_packs({run.inputs()}));
  for (const std::string& name : shipped_names("scorecards"))
    cards.push_back(TRY(find_scorecard(name, {})));
  std::set<std::string> terms;
  for (const Scorecard& card : cards) {
    for (const ScoreTerm& term : card.terms) {
      if (term.measure == "judged") terms.insert(term.name);
    }
  }
  for (const auto& [name, score] : review.scores) {
    if (terms.contains(name)) continue;
    say(printable(fmt::format(
        "warning: no scorecard of proctor's or the pack's has a judged term \"{}\"; {}\n", name,
        suggest(name, {terms.begin(), terms.end()}))));
  }
  return {};
}

}  // namespace

Result<Exit> review(const ReviewOptions& options, const Session& session) {
  const Review review = TRY(read_review(options));
  const RunDirectory run = TRY(RunDirectory::open(options.run));
  const TrialSlot slot = TRY(find_slot(run.plan(), options.task, options.agent, options.replicate));
  TRY(warn_of_unused_scores(run, review));
  const Json details = TRY(append_review(run, slot, review));
  TRY(print(session.json ? json_document(details)
                         : printable(fmt::format("Recorded {} and {} for {}. Its outcome stands.\n",
                                                 counted(review.defects.size(), "defect"),
                                                 counted(review.scores.size(), "score"),
                                                 trial_name(run.plan(), slot)))));
  return Exit::done;
}

}  // namespace proctor::cli
