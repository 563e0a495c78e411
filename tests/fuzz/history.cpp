// What mining reads of a repository: commit messages, and Rust files with tests inside them.

#include "fuzzing.hpp"
#include "mine/commit_message.hpp"
#include "syntax/inline_tests.hpp"

namespace proctor {
namespace {

void messages(std::string_view text) {
  const auto [message, added] = halves(text);
  const Fix fix{.commit = {.id = std::string(40, 'f')},
                .code = {{.path = "src/cart.py", .after = {.mode = "100644", .text = added}}}};
  const Complaint complaint = complaint_in(message, Giveaways(fix, {}));
  REQUIRE(!complaint.title.contains('\n'));
  REQUIRE(!complaint.title.contains("cart.py") && !complaint.body.contains("cart.py"));
}

void rust_files(std::string_view text) {
  const auto [own, other] = halves(text);
  REQUIRE(split_inline_tests(own).code.size() <= own.size());
  REQUIRE(with_inline_tests_of(own, own) == own);
  std::ignore = with_inline_tests_of(own, other);
}

}  // namespace

FUZZ_ONE_OF(messages, rust_files)

}  // namespace proctor
