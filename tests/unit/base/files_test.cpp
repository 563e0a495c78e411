#include "base/files.hpp"

#include <thread>

#include <gtest/gtest.h>

#include "base/scratch.hpp"

namespace proctor {
namespace {

TEST(Lock, IsWaitedForAndThenGivenUp) {
  const TempFolder folder = TempFolder::create(fs::temp_directory_path()).value();
  const fs::path file = folder.path() / "lock";
  UniqueFd held = try_lock(file).value();
  ASSERT_TRUE(held);
  EXPECT_FALSE(lock_patiently(file, Duration(30)).value());

  const std::jthread holder([&held] {
    std::this_thread::sleep_for(Duration(50));
    held.reset();
  });
  EXPECT_TRUE(lock_patiently(file, std::chrono::minutes(1)).value());
}

}  // namespace
}  // namespace proctor
