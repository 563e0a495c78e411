#include "task/scorecard_reader.hpp"

#include "support.hpp"

namespace proctor {
namespace {

TEST(ScorecardReader, ATermMayChooseVerifierChecks) {
  const TempFolder folder = temp_folder();
  write_files(folder.path(), {{"card.toml", R"([[term]]
name = "reward"
measure = "score"
kinds = ["verifier"]
)"}});
  const Scorecard card = must(load_scorecard_file(folder.path() / "card.toml"));
  EXPECT_EQ(card.terms.at(0).kinds, Strings{"verifier"});
}

}  // namespace
}  // namespace proctor
