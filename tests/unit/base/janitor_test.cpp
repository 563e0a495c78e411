#include "base/janitor.hpp"

#include <gtest/gtest.h>

#include "base/files.hpp"

namespace proctor {
namespace {

TEST(Janitor, NothingOutlivesItHoweverFarBehindItIs) {
  const TempFolder parent = TempFolder::create(fs::temp_directory_path()).value();
  {
    Janitor janitor;
    for (int i = 0; i < 50; ++i) {
      TempFolder folder = TempFolder::create(parent.path()).value();
      ASSERT_TRUE(write_file(folder.path() / "file", "text"));
      janitor.discard(std::move(folder));
    }
  }
  EXPECT_TRUE(fs::is_empty(parent.path()));
}

}  // namespace
}  // namespace proctor
