#pragma once

#include <list>

#include "integrity/patch.hpp"
#include "syntax/tests.hpp"

namespace proctor {

using Counts = std::map<std::string, int>;
using Assertions = std::vector<const Assertion*>;

std::string title_of(const TestCase& test);
// The effective assertions of `test` that `other` lacks.
Assertions only_in(const TestCase& test, const TestCase& other);
// Whether the test gained names or values outside its assertions.
bool has_new_setup(const TestCase& test, const TestCase& old);

// A test, with the file that it stands in on one side of a change.
struct Placed {
  const Change* change;
  const TestFile* file;
  const TestCase* test;
};

// Follows the tests of the changed files through a patch, wherever it moves them.
class TestChanges {
 public:
  explicit TestChanges(const Patch& patch);

  [[nodiscard]] const std::vector<Placed>& old_tests() const { return old_; }
  // Null for a test that is gone.
  [[nodiscard]] const Placed* successor_of(const TestCase& old) const;
  // Whether helpers, data files or other code around the tests changed.
  [[nodiscard]] bool fixtures_changed() const { return fixtures_changed_; }

  // Whether a test that lacked the assertion now has it.
  [[nodiscard]] bool moved(const Assertion& assertion) const;
  // Whether the values in the code, or its names if it has no values, are all in new test code.
  [[nodiscard]] bool reappears(const Tokens& code) const;
  // Either of those.
  [[nodiscard]] bool survives(const Assertion& assertion) const;
  // Whether new test code is enough like this test to be its rewriting.
  [[nodiscard]] bool has_look_alike(const TestCase& old) const;
  // Whether the patch plausibly replaces the test: its file gains a test that checks something, or
  // such tests elsewhere call most of what it called, or new tests and data hold most of its
  // values.
  [[nodiscard]] bool has_stand_in(const Placed& old) const;

 private:
  void note_outside(const Change& change, const TestFile& before, const TestFile& after);
  void pair_up();
  void pair_by(const std::function<std::string(const Placed&)>& key_of);
  void note_new_code();
  void note_stand_ins();
  void add_new_code(const TestCase& test, const TestCase* old);

  const Patch& patch_;
  std::list<TestFile> files_;
  std::vector<Placed> old_, new_;
  std::map<const TestCase*, const Placed*> successor_;
  std::map<const TestCase*, const TestCase*> predecessor_;
  std::set<std::string> new_code_, new_meanings_;
  // The code of new tests that neither check nor call anything, which `new_code_` leaves out.
  std::set<std::string> hollow_code_;
  // Of the new tests that check something: their files, what they call, and the words of their
  // values and of new data.
  std::set<const Change*> gained_tests_;
  std::set<std::string> new_calls_, new_values_;
  bool fixtures_changed_ = false;
};

}  // namespace proctor
