#include <sys/stat.h>

#include "slurm/account.hpp"
#include "slurm/commands.hpp"
#include "slurm/courier.hpp"
#include "slurm/sealing.hpp"
#include "slurm/submission.hpp"
#include "support.hpp"

namespace proctor::slurm {
namespace {

TEST(Sealing, OnlyTheRightPairReadsAMessageAndOnlyUnchanged) {
  const KeyPair pair = KeyPair::generate().value();
  const std::string sealed = KeyPair::seal_for(pair.public_key(), "KEY=made-up").value();
  EXPECT_FALSE(sealed.contains("made-up"));
  EXPECT_NE(sealed, KeyPair::seal_for(pair.public_key(), "KEY=made-up").value());
  EXPECT_EQ(pair.unseal(sealed).value(), "KEY=made-up");
  EXPECT_FALSE(KeyPair::generate().value().unseal(sealed));
  for (std::size_t at = 0; at < sealed.size(); ++at) {
    std::string changed = sealed;
    changed[at] = static_cast<char>(changed[at] ^ 1);
    EXPECT_FALSE(pair.unseal(changed)) << at;
    EXPECT_FALSE(pair.unseal(sealed.substr(0, at))) << at;
  }
}

TEST(Sealing, NothingIsSealedForAKeyThatHidesNothing) {
  EXPECT_FALSE(KeyPair::seal_for("short", "KEY=made-up"));
  EXPECT_FALSE(KeyPair::seal_for(std::string(KeyPair::public_bytes, '\0'), "KEY=made-up"));
}

TEST(Courier, AJobGivesUpWhenNobodyAnswers) {
  const TempFolder folder = temp_folder();
  EXPECT_FALSE(receive_variables(folder.path(), Duration(0), Cancellation()).value());
}

TEST(Courier, ARequestThatOthersCouldHaveWrittenGetsNoAnswer) {
  const TempFolder folder = temp_folder();
  const fs::path request = folder.path() / "public-key";
  EXPECT_FALSE(send_variables(folder.path()).value());
  ASSERT_TRUE(write_file(request, KeyPair::generate().value().public_key()));
  chmod(request.c_str(), 0666);
  EXPECT_FALSE(send_variables(folder.path()).has_value());
  EXPECT_EQ(names_in(folder.path()).size(), 1U);
  chmod(request.c_str(), 0644);
  EXPECT_TRUE(send_variables(folder.path()).value());
}

TEST(Account, PursesSpendFromOneCap) {
  const TempFolder folder = temp_folder();
  Purse watcher(10, 1);
  watcher.share(open_account(folder.path()).value());
  Purse staying(10, 1);
  staying.share(open_account(folder.path(), "staying").value());
  {
    Purse leaving(10, 1);
    leaving.share(open_account(folder.path(), "leaving").value());
    leaving.spend(2);
    EXPECT_EQ(staying.spent(), 3);
    leaving.spend(3);
  }
  staying.spend(3);
  EXPECT_EQ(watcher.spent(), 9);
  EXPECT_FALSE(staying.refusal());
  staying.lose_count("no usage");
  EXPECT_EQ(watcher.refusal(), "the run's cap of $10 cannot be kept: no usage");
}

TEST(Dealing, EveryTrialGoesToOneJobAndNoJobIsIdle) {
  for (int count = 1; count <= 40; ++count) {
    std::vector<TrialSlot> trials;
    for (int replicate = 1; replicate <= count; ++replicate)
      trials.push_back({.replicate = replicate});
    for (const auto& [most, at_once] : {std::pair(1U, 4U), {7U, 3U}, {8U, 32U}, {1000U, 5U}}) {
      const auto jobs = deal_trials(trials, most, at_once);
      EXPECT_LE(jobs.size(), most);
      std::multiset<int> dealt;
      for (const auto& job : jobs) {
        EXPECT_FALSE(job.empty());
        for (const TrialSlot& slot : job) dealt.insert(slot.replicate);
      }
      EXPECT_TRUE(std::ranges::equal(dealt, trials, {}, {}, &TrialSlot::replicate));
    }
  }
}

TEST(Queue, StatesAndTimeLimitsAreRead) {
  const Queue queue = parse_queue(
      "CLUSTER: other\n"
      "0|7_0|RUNNING|1-02:03:04|n1|None\n"
      "1|7_1|PENDING|5:00||Resources\n"
      "3|7_3|TIMEOUT|UNLIMITED|n2|TimeLimit\n");
  ASSERT_EQ(queue.size(), 3U);
  EXPECT_EQ(queue.at(0).time_limit, std::chrono::seconds(93'784));
  EXPECT_EQ(queue.at(1).time_limit, std::chrono::minutes(5));
  EXPECT_FALSE(queue.at(3).time_limit);
  EXPECT_TRUE(queue.at(1).is_waiting());
  EXPECT_TRUE(queue.at(3).has_ended());
  EXPECT_FALSE(all_have_ended(queue));
}

}  // namespace
}  // namespace proctor::slurm
