#include "grade/each_test_mutation.hpp"

#include <algorithm>

#include "grade/listed_tests.hpp"

namespace proctor {
namespace {

// The test that a case belongs to, as pytest and Go write them. Any other is its own.
std::string test_of_case(const std::string& id, const Tallies& seen) {
  for (std::size_t at = id.find('/'); at != std::string::npos; at = id.find('/', at + 1)) {
    if (seen.contains(id.substr(0, at))) return id.substr(0, at);
  }
  return id.ends_with(']') && id.contains("::") ? id.substr(0, id.find('[')) : id;
}

Result<Tallies> tests_before(const Subject& subject, const Check& check, const CheckFiles& files) {
  Strings paths = changed_test_files(subject);
  std::erase_if(paths, [&](const std::string& path) {
    return !subject.ready.workspace.baseline.files.contains(path);
  });
  if (paths.empty()) return {};
  const Subject untouched{.machine = subject.machine, .ready = subject.ready};
  return TRY(run_tests(untouched, check, files, paths)).tallies();
}

}  // namespace

Strings changed_test_files(const Subject& subject) {
  Strings paths;
  for (const ChangedFile& file : subject.changes.files) {
    if (file.change != "deleted" && subject.ready.is_test(file.path)) paths.push_back(file.path);
  }
  return paths;
}

Result<OfferedTests> offered_tests(const Subject& subject, const Check& check,
                                   const CheckFiles& files) {
  const Strings names = names_in_manifest(subject.submission.answer.value_or(""));
  const Tallies before = names.empty() ? TRY(tests_before(subject, check, files)) : Tallies();
  TestRun run = TRY(run_tests(subject, check, files, changed_test_files(subject)));
  const Tallies seen = run.tallies();
  std::erase_if(run.results, [&](const TestResult& result) {
    if (names.empty()) return before.contains(result.id);
    const std::string test = test_of_case(result.id, seen);
    return std::ranges::none_of(names, [&](const std::string& name) {
      return names_test(name, result.id) || names_test(name, test);
    });
  });
  OfferedTests offered{.run = std::move(run), .are_listed = !names.empty()};
  for (const TestResult& result : offered.run.results) {
    if (result.status != TestStatus::skipped) ++offered.wanted[result.id].passed;
  }
  return offered;
}

Strings tests_unmoved_by(const TestRun& run, const Tallies& wanted) {
  Tallies seen;
  for (TestResult result : run.results) {
    // pytest puts a failure's message after the id.
    if (!wanted.contains(result.id)) result.id = result.id.substr(0, result.id.find(" - "));
    if (result.status == TestStatus::failed) ++seen[test_of_case(result.id, wanted)].failed;
  }
  std::set<std::string> unmoved;
  for (const auto& [id, counts] : wanted) {
    const std::string test = test_of_case(id, wanted);
    if (!seen.contains(test)) unmoved.insert(test);
  }
  return {unmoved.begin(), unmoved.end()};
}

}  // namespace proctor
